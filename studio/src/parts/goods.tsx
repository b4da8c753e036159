import type { JSX } from "preact";

import type { Guard, Model, Part, Portion, Rate, Slot } from "../engine/model";
import { duration, major, signed } from "../text";
import { useSome } from "./lists";

const SHOWN = 12;
const COMPARISONS = { gte: "at least", lte: "at most", eq: "exactly" };

/** Changes of balances, those that take first. */
export function Changes({
  model,
  goods,
}: {
  model: Model;
  goods: ((Slot | Part) & { amount: string })[];
}): JSX.Element {
  const takes = (good: { amount: string }): boolean => good.amount.startsWith("-");
  const sorted = goods
    .filter((it) => BigInt(it.amount) !== 0n)
    .sort((a, b) => Number(takes(b)) - Number(takes(a)));
  const [shown, more] = useSome(sorted, SHOWN, "good");
  return (
    <span class="goods">
      {shown.map((good, at) => (
        <span key={at} class={`good ${takes(good) ? "taken" : ""}`}>
          <b>{signed(good.amount, model.decimals(good.asset))}</b> {model.label(good)}
        </span>
      ))}
      {more}
      {sorted.length === 0 && <span class="quiet">nothing</span>}
    </span>
  );
}

/** `at least 3 potion`. */
export function condition(model: Model, guard: Guard): string {
  if (model.isTime(guard.asset)) return `${COMPARISONS[guard.op]} ${duration(guard.value)} gone by`;
  return `${COMPARISONS[guard.op]} ${major(guard.value, model.decimals(guard.asset))} ${model.label(guard)}`;
}

/** All that a rate takes, gives and asks. */
export function Terms({ model, rate }: { model: Model; rate: Rate }): JSX.Element {
  const taken = (rate.consume ?? []).map((it) => ({ ...it, amount: `-${it.amount}` }));
  const holding = (part: Part, amount: string): string =>
    `${major(amount, model.decimals(part.asset))} ${model.label(part)}`;
  const needs = [
    ...(rate.keep ?? []).map((it: Portion) => `${holding(it, it.amount)} in hand`),
    ...(rate.guards ?? []).map((it) => condition(model, it)),
  ];
  const outcomes = rate.outcomes ?? [];
  const [shown, more] = useSome(outcomes, SHOWN, "outcome");
  const totals: bigint[] = [];
  for (const { draw = 0, weight } of outcomes) totals[draw] = (totals[draw] ?? 0n) + BigInt(weight);
  const percent = (weight: string, draw = 0): string =>
    (Number((BigInt(weight) * 10n ** 20n) / (totals[draw] ?? 1n)) / 1e18).toLocaleString("en", {
      maximumSignificantDigits: 4,
    });
  const certain = [...taken, ...(rate.produce ?? [])];
  const written = model.written.get(rate.name);
  if (rate.timing === "wait")
    return <div class="terms quiet">Lets time pass until the next thing is due</div>;
  if (written) return <code class="terms">{written.trim()}</code>;
  return (
    <div class="terms">
      {(certain.length > 0 || outcomes.length === 0) && <Changes model={model} goods={certain} />}
      {shown.map((outcome, at) => (
        <div key={at} class="outcome">
          {totals.length > 1 && <span class="quiet">Draw {(outcome.draw ?? 0) + 1}: </span>}
          <span class="quiet">{percent(outcome.weight, outcome.draw)}%</span>{" "}
          <Changes model={model} goods={outcome.produce ?? []} />
        </div>
      ))}
      {more}
      {needs.length > 0 && <div class="quiet">Only with {needs.join(", and ")}</div>}
    </div>
  );
}
