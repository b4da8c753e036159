import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Replay, Walk } from "../engine/api";
import type { Desk } from "../engine/desk";
import { useAnswer } from "../parts/answer";
import { ProblemNotice } from "../parts/notice";
import { type Balance, Balances } from "../parts/table";
import { count, major, title } from "../text";

/** With more balances than this, only the target and those that a step changes are shown. */
const BALANCES = 8;
const MOST_ROWS = 50;

/** A plan as the kernel replays it, one step at a time. */
export function Stepper({ desk, replay }: { desk: Desk; replay: Replay }): JSX.Element | null {
  const [at, go] = useState(0);
  const { value, problem } = useAnswer(() => desk.ask({ walk: replay }), [desk, replay]);
  if (problem) return <ProblemNotice problem={problem} />;
  const walk = value?.report as Walk | undefined;
  const frame = walk?.frames[at];
  if (!walk || !frame) return null;
  const before = walk.frames[at - 1]?.after ?? walk.opening;
  const isTarget = (balance: Balance): boolean => desk.model.label(balance) === replay.target;
  const balances = walk.slots
    .map(([account, asset], slot) => ({
      account,
      asset,
      before: before[slot] ?? "0",
      after: frame.after[slot] ?? "0",
    }))
    .filter((it) => walk.slots.length <= BALANCES || isTarget(it) || it.before !== it.after)
    .sort((a, b) => Number(isTarget(b)) - Number(isTarget(a)));
  const last = walk.frames.length - 1;
  const button = (label: string, to: number): JSX.Element => (
    <button class="small" aria-disabled={to === at} onClick={() => go(to)}>
      {label}
    </button>
  );
  return (
    <section class="stepper stack" aria-label="Step by step">
      <div class="row">
        {button("Back", Math.max(at - 1, 0))}
        <input
          type="range"
          aria-label="Step"
          min={1}
          max={last + 1}
          value={at + 1}
          onInput={(event) => go(event.currentTarget.valueAsNumber - 1)}
        />
        {button("Next", Math.min(at + 1, last))}
      </div>
      <div aria-live="polite">
        <p class="eyebrow">
          {replay.phases[frame.phase]?.[0]} · {at + 1} of {last + 1}
          {frame.time && ` · ${frame.time}`}
        </p>
        <h3>
          {frame.exchange
            ? `${major(frame.exchange.units)} × ${title(frame.exchange)}`
            : `And so on, for ${count(BigInt(frame.firings), "step")}`}
        </h3>
        <Balances model={desk.model} balances={balances.slice(0, MOST_ROWS)} />
        {walk.refusal && at === last && (
          <p class="bad">The next step is refused: {walk.refusal}.</p>
        )}
      </div>
    </section>
  );
}
