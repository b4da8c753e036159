// A model by names, as evidence holds it. It is only ever shown.

import type { Assumption, CheckReport, Slot } from "./reports";

export interface Part {
  /** An account or a role. The player's where it is absent. */
  of?: string;
  asset: string;
}
export interface Portion extends Part {
  amount: string;
}

export interface Guard extends Part {
  op: "gte" | "lte" | "eq";
  value: string;
}

export interface Rate {
  name: string;
  intended?: boolean;
  roles?: { name: string; accounts: string[] }[];
  consume?: Portion[];
  produce?: Portion[];
  keep?: Portion[];
  outcomes?: { weight: string; produce?: Portion[] }[];
  guards?: Guard[];
  clauses?: string[];
  supply?: { resource?: string; unlimited?: string };
}

export interface Document {
  name?: string;
  source?: string;
  currency?: string;
  player: string;
  turns?: string;
  assets: { name: string; decimals?: number; max?: string }[];
  accounts: { name: string; holds?: Portion[] }[];
  rates: Rate[];
  goal?: Guard[];
  ends?: Guard[];
  minimize?: { weights: Part[] }[];
  policies?: { name: string }[];
  assumptions?: (Assumption & { resolved: boolean })[];
}

export class Model {
  readonly #decimals: Map<string, number>;

  constructor(
    readonly check: CheckReport,
    readonly document: Document,
  ) {
    this.#decimals = new Map(document.assets.map((it) => [it.name, it.decimals ?? 0]));
  }

  decimals(asset: string): number {
    return this.#decimals.get(asset) ?? 0;
  }

  /** `gold`, or `shop.gold`. */
  label(slot: Slot | Part): string {
    const account = "account" in slot ? slot.account : slot.of;
    return !account || account === this.document.player ? slot.asset : `${account}.${slot.asset}`;
  }

  get hasChance(): boolean {
    return this.document.rates.some((rate) => rate.outcomes);
  }
}

/** All that a rate may give. */
export function gifts(rate: Rate): Portion[] {
  return [rate, ...(rate.outcomes ?? [])].flatMap((it) => it.produce ?? []);
}
