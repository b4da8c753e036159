import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";

import type { Desk } from "../engine/desk";
import type { Model } from "../engine/model";
import type { Walk } from "../engine/protocol";
import type { Good, Step } from "../engine/reports";
import { useAnswer } from "../parts/answer";
import { Scroller } from "../parts/lists";
import { ProblemNotice } from "../parts/notice";
import { count, lacks, major, signed, title } from "../wording";
import { Chart } from "./chart";

/** With more balances than this, only the target and those that a step changes are shown. */
const BALANCES = 8;

export interface Phase {
  name: string;
  steps: Step[];
}

interface Props {
  desk: Desk;
  phases: Phase[];
  target?: string;
  /** What is added to the start. */
  needs?: Good[];
}

/** A plan as the kernel replays it, one step at a time. */
export function Stepper({ desk, phases, target, needs }: Props): JSX.Element | null {
  const { value, problem } = useAnswer(
    () => desk.ask("walk", { phases: phases.map((it) => it.steps), needs }),
    [desk, phases],
  );
  if (problem) return <ProblemNotice problem={problem} />;
  return value ? <Frames model={desk.model} walk={value} phases={phases} target={target} /> : null;
}

function Frames({
  model,
  walk,
  phases,
  target,
}: Omit<Props, "desk"> & { model: Model; walk: Walk }): JSX.Element | null {
  const [at, go] = useState(0);
  const { frames, opening, refusal } = walk;
  const slots = walk.slots.map(([account, asset], index) => ({
    index,
    name: model.label({ account, asset }),
    decimals: model.decimals(asset),
  }));
  const charted = slots.find((it) => it.name === target);
  const plot = useMemo(() => {
    const balances = [opening, ...frames.map((it) => it.after)];
    return (
      charted && {
        x: balances.map((_, step) => step),
        series: [balances.map((it) => Number(it[charted.index]) / 10 ** charted.decimals)],
      }
    );
  }, [walk]);
  const frame = frames[at];
  if (!frame) return null;
  const before = frames[at - 1]?.after ?? opening;
  const rows = slots
    .map((slot) => ({
      ...slot,
      before: BigInt(before[slot.index] ?? 0),
      after: BigInt(frame.after[slot.index] ?? 0),
    }))
    .filter((row) => slots.length <= BALANCES || row.name === target || row.before !== row.after)
    .sort((a, b) => Number(b.name === target) - Number(a.name === target));
  const { exchange } = frame;
  const last = frames.length - 1;
  return (
    <section class="card stack" aria-label="Step by step">
      <div class="row spread">
        <h2>Step by step</h2>
        <div class="row stepper">
          <button
            type="button"
            class="small"
            aria-disabled={at === 0}
            onClick={() => go(Math.max(at - 1, 0))}
          >
            Back
          </button>
          <input
            type="range"
            aria-label="Step"
            min={1}
            max={frames.length}
            value={at + 1}
            onInput={(event) => go(event.currentTarget.valueAsNumber - 1)}
          />
          <button
            type="button"
            class="small"
            aria-disabled={at === last}
            onClick={() => go(Math.min(at + 1, last))}
          >
            Next
          </button>
        </div>
      </div>
      <div class={plot ? "halves" : ""}>
        <div aria-live="polite">
          <p class="eyebrow">
            {phases[frame.phase]?.name} · {at + 1} of {frames.length}
          </p>
          <h3>
            {exchange
              ? `${major(exchange.units)} × ${title(exchange)}`
              : `And so on, for ${count(BigInt(frame.firings), "step")}`}
          </h3>
          <Scroller label="Balances at this step">
            <table>
              <thead>
                <tr>
                  <th>Balance</th>
                  <th class="number">Before</th>
                  <th class="number">Change</th>
                  <th class="number">After</th>
                </tr>
              </thead>
              <tbody>
                {rows.slice(0, 50).map(({ index, name, decimals, before, after }) => (
                  <tr key={index}>
                    <th scope="row">{name}</th>
                    <td class="number">{major(before, decimals)}</td>
                    <td class={`number ${after < before ? "bad" : "fine"}`}>
                      {after !== before && signed(after - before, decimals)}
                    </td>
                    <td class="number">
                      <b>{major(after, decimals)}</b>
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          </Scroller>
          {refusal && at === last && (
            <p class="bad">The next step is refused. {lacks(model, refusal).join(". ")}.</p>
          )}
        </div>
        {plot && (
          <Chart
            kind="line"
            {...plot}
            marked={at + 1}
            caption={`The balance of ${target} after each step.`}
          />
        )}
      </div>
    </section>
  );
}
