// The JSON of the library, as far as the studio reads it. Amounts are strings of minor units.

export interface Problem {
  code: string;
  message: string;
  help?: string | null;
  file?: string | null;
  line?: number | null;
  column?: number | null;
}

export interface Exchange {
  rate: string;
  units: string;
  roles?: Record<string, string>;
  outcome?: number;
}
export type Step = Exchange | { repeat: string; steps: Step[] };

export interface Slot {
  account: string;
  asset: string;
}
export interface Good extends Slot {
  amount: string;
  decimals: number;
}

export interface Assumption {
  id: string;
  text: string;
}
export type Conclusion = "clear" | "finding" | "undecided";
export type Verdict = "unbounded" | "bounded" | "fair" | "unknown";
export type Basis = "certain" | "expected";

export interface Report {
  version: string;
  stop: string | null;
  status: "definitive" | "provisional";
  reviewed: boolean;
  openAssumptions: Assumption[];
  conclusion: Conclusion;
}

export interface CheckReport extends Omit<Report, "conclusion"> {
  assets: number;
  accounts: number;
  rates: number;
}

export interface Unit {
  target: string;
  decimals: number;
}
export interface Plan {
  gain: string;
  steps: Step[];
}
export interface Fix {
  rate: string;
  from: string;
  to: string;
  net: boolean;
  file?: string;
  line?: number;
  cell?: string;
}
export interface Certified {
  certificate: string | null;
  withheld: string[];
}
export interface Loop extends Unit, Plan, Certified {
  id: string;
  needs: Good[];
  limitedBy: Good[];
  setup: Step[];
  basis: Basis;
  rounded?: Plan;
  endless: boolean;
  payer: string;
  capital: string;
  leftovers: Good[];
  fixes: Fix[];
}

/** What an audit says of one target, besides its loops. */
export interface Particulars extends Unit {
  verdict: Verdict;
  basis?: Basis;
  complete: boolean;
  bound?: string;
  best?: Plan;
  certificate: string | null;
  income: { rate: string; worth: string }[];
  unplayed: { mix: Exchange[]; gain: string; lacks: { needed: Good; held: string }[] }[];
  warnings: { message: string }[];
}
export interface AuditReport extends Report, Particulars {
  loops: Loop[];
}
export interface SurveyReport extends Report {
  target: null;
  verdict: Verdict;
  basis: Basis;
  complete: boolean;
  loops: Loop[];
  targets: Particulars[];
  cleared: string[];
  unsettled: string[];
  warnings: { message: string }[];
}
export interface Mend {
  changes: (Fix & Unit)[];
  proved: boolean;
}

export interface SearchReport extends Report, Unit, Plan, Certified {
  outcome: "found" | "exhausted" | "stopped";
  depth: number;
  minGain?: string | null;
  states: number;
}

export interface Measure {
  name: string | null;
  decimals: number;
}
export interface SolveReport extends Report {
  outcome: "found" | "unreachable" | "stopped";
  optimal: boolean;
  minimize: Measure[];
  cost: string | null;
  costs: string[] | null;
  steps: Step[] | null;
  states: number;
}

/** In major units. With no run, each is null. */
export type Distribution = Record<"mean" | "min" | "p10" | "median" | "p90" | "max", number | null> & {
  confidence: [number, number] | null;
};
export interface SimulateReport extends Report {
  runs: number;
  unfinished: number;
  until?: string | null;
  steps: Distribution;
  balances: Record<string, Distribution>;
}
export interface Charts {
  slot: string;
  counts: [value: number, runs: number][];
  stride: number;
  paths: number[][];
}

/** The loops that no verdict speaks of. Evidence of version 1 has none. */
export interface InquiryClaim {
  loops: (Unit & Certified & { gain: string; needs: Good[] })[];
  complete: boolean;
}
export interface AuditClaim extends Unit {
  inquiry?: InquiryClaim;
  verdict: Verdict | null;
  basis?: Basis;
  loops: (Certified & { gain: string })[];
  bound: string | null;
  gain: string;
}
export type Claim =
  | ({ kind: "audit" } & AuditClaim)
  | { kind: "survey"; audits: AuditClaim[]; cleared: string[]; basis: Basis; inquiry: InquiryClaim | null }
  | ({ kind: "search"; outcome: string; depth: number; restore: boolean; trace: Certified & { gain: string } } & Unit)
  | { kind: "trace"; seed: string; firings: string }
  | { kind: "solve"; costs: string[][]; minimize: Measure[] }
  | { kind: "explore"; extent: string; always: string | null; depth: number | null; states: number | null; deadlock: boolean | null };
export interface VerifyReport {
  version: string;
  stop: string | null;
  valid: boolean;
  reason: string | null;
  status: Report["status"] | null;
  claim: Claim | null;
}

export type Obstacle =
  | (Slot & { kind: "shortfall"; needed: string; held: string; missing: string })
  | (Slot & { kind: "guard"; comparison: string; value: string; found: string })
  | (Slot & { kind: "cap"; cap: string; reached: string })
  | (Slot & { kind: "overflow" })
  | { kind: "turns" }
  | { kind: "invariant"; invariant: string };
export interface Refusal {
  kind: string;
  obstacles?: Obstacle[];
}
export interface Receipt {
  exchange: Exchange;
  changes: (Slot & { before: string; after: string })[];
}
