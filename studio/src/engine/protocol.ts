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

export type Question = {
  [Name in keyof Operations]: { id: number; name: Name; input: Operations[Name][0] };
}[keyof Operations] & { module: WebAssembly.Module; subject?: Subject };

export interface Progress {
  phase: string;
  states: number;
}
export type Message =
  | { progress: Progress }
  | { id: number; output: unknown }
  | { id: number; problem: Problem; isFatal: boolean };
