// What the page and a worker say to each other.

import type { DraftFile, Options } from "../drafts/draft";
import type { Document } from "./model";
import type * as json from "./reports";

export interface Caps {
  seconds: number;
  states: number;
  megabytes: number;
}

/** Where a worker gets its model from. */
export type Subject = { files: DraftFile[]; options: Options } | { evidence: string; caps: Caps };

/** An empty text is a flag that is not given. */
export type Job =
  | { kind: "audit"; target: string; closed?: boolean }
  | { kind: "search"; target: string; depth: number; minGain: string; restore: boolean }
  | { kind: "solve"; solver: string }
  | { kind: "simulate"; target: string; runs: number; seed: number; steps: number; until: string; policy: string };

export type Outcome = { evidence?: string } & (
  | { kind: "audit"; report: json.AuditReport | json.SurveyReport; mend: json.Mend | null }
  | { kind: "search"; report: json.SearchReport }
  | { kind: "solve"; report: json.SolveReport }
  | { kind: "simulate"; report: json.SimulateReport; charts: json.Charts | null }
);

export interface Walk {
  slots: [account: string, asset: string][];
  opening: string[];
  frames: { phase: number; exchange: json.Exchange | null; firings: string; after: string[] }[];
  refusal: json.Refusal | null;
}
export interface Total {
  exchange: json.Exchange;
  goods: json.Good[];
}
export interface Table {
  receipts: json.Receipt[][];
  refusals: (json.Refusal | null)[];
  turnsLeft: string | null;
  goalReached: boolean;
}
export type Price = [rate: string, target: string, to: string];

/** Each operation's request and answer. */
export interface Operations {
  describe: [null, { check: json.CheckReport; document: Document }];
  verify: [null, json.VerifyReport];
  run: [{ job: Job; caps: Caps; reviewed: string | null }, Outcome];
  walk: [{ phases: json.Step[][]; needs?: json.Good[] }, Walk];
  totals: [json.Step[], Total[]];
  play: [{ seed: number; moves: json.Exchange[]; offers: json.Exchange[] }, Table];
  reprice: [Price[], DraftFile[]];
}

export type Request = {
  [Name in keyof Operations]: { id: number; name: Name; input: Operations[Name][0] };
}[keyof Operations] & { module: WebAssembly.Module; subject?: Subject };

export interface Progress {
  phase: string;
  states: number;
}
export type Message =
  | { progress: Progress }
  | { id: number; output: unknown }
  | { id: number; problem: json.Problem; isFatal: boolean };
