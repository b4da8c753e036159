// Numbers and sentences. They are plain text.

import type { Model } from "./engine/model";
import type {
  Basis,
  Exchange,
  Fix,
  Good,
  Loop,
  Measure,
  Obstacle,
  Particulars,
  Refusal,
  Step,
  Unit,
} from "./engine/reports";

const LONGEST_NUMBER = 30;

/** An amount in major units, exactly, unless it is too long to read. */
export function major(amount: string | bigint, decimals = 0): string {
  const text = amount.toString();
  const digits = text.replace("-", "").padStart(decimals + 1, "0");
  const [whole, part] = [
    digits.slice(0, digits.length - decimals),
    digits.slice(digits.length - decimals),
  ];
  const sign = text.startsWith("-") ? "−" : "";
  if (whole.length > LONGEST_NUMBER) return `${sign}${whole.slice(0, 6)}… (${whole.length} digits)`;
  return sign + whole.replace(/\B(?=(\d{3})+$)/g, ",") + (part && `.${part}`);
}

export function signed(amount: string | bigint, decimals = 0): string {
  return (BigInt(amount) > 0n ? "+" : "") + major(amount, decimals);
}

export function of(unit: Unit, amount: string): string {
  return `${major(amount, unit.decimals)} ${unit.target}`;
}

/** `95 driven and 10.50 paid`. */
export function price(minimize: Measure[], costs: string[]): string {
  return minimize
    .map(({ name, decimals }, at) => `${major(costs[at] ?? "0", decimals)} ${name ?? "steps"}`)
    .join(" and ");
}

/** A statistic, or a count. */
export function rough(value: number | null): string {
  const digits =
    value !== null && Math.abs(value) < 1
      ? { maximumSignificantDigits: 3 }
      : { maximumFractionDigits: 2 };
  return value === null ? "–" : value.toLocaleString("en", digits);
}

/** `1 loop`, `2 loops`. */
export function count(number: number | bigint, thing: string): string {
  return `${major(BigInt(number))} ${thing}${BigInt(number) === 1n ? "" : "s"}`;
}

/** `a, b and 3 more`. */
export function names(all: string[], most = 4): string {
  const words = all.length > most ? [...all.slice(0, most), `${all.length - most} more`] : all;
  return new Intl.ListFormat("en-GB").format(words);
}

/** A message of the engine as a sentence. One that opens with a name or a path keeps its case. */
export function sentence(text: string): string {
  return (
    text.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase()) +
    (/[.?!]$/.test(text) ? "" : ".")
  );
}

export function shortVersion(version: string): string {
  return version.replace("sha256:", "").slice(0, 6);
}

export function firings(plan: Step[]): bigint {
  const one = (step: Step): bigint =>
    "repeat" in step
      ? BigInt(step.repeat) * firings(step.steps)
      : step.outcome
        ? 0n
        : BigInt(step.units);
  return plan.reduce((sum, step) => sum + one(step), 0n);
}

export function title({ rate, roles, outcome }: Exchange): string {
  const cast = Object.entries(roles ?? {}).map(([role, account]) => `${role}: ${account}`);
  return (
    rate +
    (cast.length > 0 ? ` (${cast.join(", ")})` : "") +
    (outcome ? ` draws outcome ${outcome}` : "")
  );
}

export function onAverage(basis?: Basis): string {
  return basis === "expected" ? " on average" : "";
}

/** `+5 gold every 11 steps`. */
export function pace(loop: Loop): string {
  const { gain, steps } = loop.rounded ?? loop;
  const length = firings(steps) === 1n ? "step" : count(firings(steps), "step");
  return `${loop.rounded ? "About " : ""}+${of(loop, gain)} every ${length}${onAverage(loop.basis)}`;
}

/** `9 diamond and 100 gold`. */
export function amounts(model: Model, goods: Good[]): string {
  return names(goods.map((it) => `${major(it.amount, it.decimals)} ${model.label(it)}`));
}

/** `With 1 template more than the start has, a loop gains 1,299 money every 10 steps`. */
export function story(model: Model, loop: Loop): string {
  const who =
    loop.needs.length > 0
      ? `With ${amounts(model, loop.needs)} more than the start has, a loop`
      : "A loop";
  const end =
    loop.limitedBy.length > 0
      ? `, held back only by ${names(loop.limitedBy.map((it) => model.label(it)))}`
      : loop.endless
        ? ", without end"
        : ", for a while";
  return `${who} gains ${pace(loop).replace("About", "about").replace("+", "")}${end}`;
}

export function answer(
  audit: Unit & Pick<Particulars, "verdict" | "basis"> & { bound?: string | null },
): string {
  switch (audit.verdict) {
    case "unbounded":
      return `Unlimited ${audit.target}`;
    case "bounded":
      return !audit.bound || audit.bound === "0"
        ? `Bounded: ${audit.target} never rises above its start`
        : `Bounded: at most ${of(audit, audit.bound)} can be gained`;
    case "fair":
      return `Fair: ${audit.target} grows without end only by intended income${audit.basis === "expected" ? " or luck" : ""}`;
    default:
      return `Unknown: no bound on ${audit.target} was proved`;
  }
}

/** `pay at most 7 gold, not 8`. */
export function repricing(unit: Unit, fix: Fix): string {
  const pays = BigInt(fix.from) > 0n && BigInt(fix.to) >= 0n;
  const [from, to] = [fix.from, fix.to].map((it) => major(pays ? it : -BigInt(it), unit.decimals));
  return `${pays ? "pay at most" : "cost at least"} ${to} ${unit.target}, not ${from}${fix.net ? ", on balance" : ""}`;
}

const WITHHELD: Record<string, string> = {
  unreviewed: "the model is not reviewed",
  "open-assumptions": "an assumption is still open",
  draw: "a step is a draw, so bad luck can end a run",
  "turns-capped": "the turns run out",
  "target-capped": "what it gains has a cap",
  "target-guarded": "a step stops working once enough has been gained",
  limited: "each pass uses up some of a limit",
  "no-gain": "nothing is gained",
  "not-restored": "something else is used up, or piles up against a limit",
  intended: "a step is intended income",
};

export function withheld(reasons: string[]): string {
  return reasons.map((it) => WITHHELD[it] ?? it).join(", and ");
}

export function stopped(stop: string): string {
  const cap = {
    time: "time",
    states: "states",
    memory: "memory",
    digits: "the digits of a balance",
  }[stop];
  return cap ? `It reached the cap on ${cap}` : "It was interrupted";
}

export const COMPARISONS: Record<string, string> = {
  gte: "at least",
  lte: "at most",
  eq: "exactly",
};

function lack(model: Model, obstacle: Obstacle): string {
  if (obstacle.kind === "turns") return "No turn is left";
  if (obstacle.kind === "invariant")
    return `It would change ${obstacle.invariant}, which must stay the same`;
  const [name, number] = [
    model.label(obstacle),
    (it: string): string => major(it, model.decimals(obstacle.asset)),
  ];
  switch (obstacle.kind) {
    case "shortfall":
      return `Lacks ${number(obstacle.missing)} ${name}: it needs ${number(obstacle.needed)}, and finds ${number(obstacle.held)}`;
    case "guard":
      return `Needs ${COMPARISONS[obstacle.comparison]} ${number(obstacle.value)} ${name}, and finds ${number(obstacle.found)}`;
    case "cap":
      return `No room: it would make ${number(obstacle.reached)} ${name}, and the cap is ${number(obstacle.cap)}`;
    default:
      return `${name} would have too many digits`;
  }
}

/** All that stands in the way of a move. */
export function lacks(model: Model, refusal: Refusal): string[] {
  const other = {
    "two-roles": "One account cannot be two parties",
    "several-draws": "A draw is made one at a time",
  }[refusal.kind];
  return (
    refusal.obstacles?.map((it) => lack(model, it)) ?? [other ?? "This is no move of the model"]
  );
}
