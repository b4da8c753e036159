// What the page and a worker say to each other.

import type { DraftFile, Options } from "../drafts/draft";
import type { Problem } from "../problem";
import type { Page, Request, Response } from "./api";
import type { Description } from "./model";

/** Where a worker gets its model from. */
export type Subject = { files: DraftFile[]; options: Options } | { evidence: string };

/** Each operation's input and output. */
export interface Operations {
  describe: [null, Description];
  verify: [null, Page];
  respond: [{ request: Request; reviewed?: string | null }, Response];
}

/** The first message to a worker. All the others are questions. */
export interface Opening {
  module: WebAssembly.Module;
  subject: Subject;
}
export type Question = {
  [Name in keyof Operations]: { name: Name; input: Operations[Name][0] };
}[keyof Operations];

export interface Progress {
  phase: string;
  states: number;
}
export type Message =
  { progress: Progress } | { output: unknown } | { problem: Problem; isFatal: boolean };
