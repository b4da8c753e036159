import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Workbench } from "../drafts/workbench";
import type { Fix, Loop, Mend, Problem, Unit } from "../engine/reports";
import { useSome } from "../parts/lists";
import { ProblemNotice } from "../parts/notice";
import { problemOf } from "../problem";
import { count, repricing } from "../wording";

type Change = Fix & Unit;

/** A way to make some changes, and why the last try failed. */
function useMending(bench: Workbench): [(changes: Change[]) => void, JSX.Element | undefined] {
  const [problem, setProblem] = useState<Problem>();
  const apply = (changes: Change[]): void => {
    const [only] = changes.length === 1 ? changes : [];
    const label = only
      ? `Changed ${only.rate} to ${repricing(only, only)}.`
      : `Changed ${count(changes.length, "price")}.`;
    const prices = changes.map((it): [string, string, string] => [it.rate, it.target, it.to]);
    bench.mend(prices, label).catch((thrown: unknown) => setProblem(problemOf(thrown)));
  };
  return [apply, problem && <ProblemNotice problem={problem} />];
}

function Wording({ change }: { change: Change }): JSX.Element {
  return (
    <span>
      Let <b>{change.rate}</b> {repricing(change, change)}{" "}
      {change.file && (
        <span class="place">
          {change.file}:{change.cell ?? change.line}
        </span>
      )}
    </span>
  );
}

export function Fixes({ loop, bench }: { loop: Loop; bench: Workbench }): JSX.Element {
  const [apply, failure] = useMending(bench);
  const [fixes, more] = useSome(
    loop.fixes.map((fix) => ({ ...fix, target: loop.target, decimals: loop.decimals })),
    3,
    "way",
  );
  return (
    <div>
      <h3>{fixes.length > 1 ? "Any one of these ends it" : "To end it"}</h3>
      {fixes.length === 0 && <p>No change of one price was found that does.</p>}
      <ul class="fixes">
        {fixes.map((fix, at) => (
          <li key={fix.rate}>
            <Wording change={fix} />
            <button
              type="button"
              class={`small ${at === 0 ? "primary" : ""}`}
              aria-label={`Apply the fix to ${fix.rate}, and run again`}
              onClick={() => apply([fix])}
            >
              Apply
            </button>
          </li>
        ))}
      </ul>
      {more}
      {failure}
    </div>
  );
}

export function MendSet({ mend, bench }: { mend: Mend; bench: Workbench }): JSX.Element {
  const [apply, failure] = useMending(bench);
  const [changes, more] = useSome(mend.changes, 3, "change");
  return (
    <section class="card stack">
      <div class="row spread">
        <div>
          <h2>Mend them together</h2>
          <p class="quiet">
            With {count(mend.changes.length, "change")}, a new audit{" "}
            {mend.proved ? "proves that no loop is left" : "is still no all-clear"}.
          </p>
        </div>
        <button type="button" class="primary" onClick={() => apply(mend.changes)}>
          Apply all, and run again
        </button>
      </div>
      <ul class="tips">
        {changes.map((change, at) => (
          <li key={at}>
            <Wording change={change} />
          </li>
        ))}
      </ul>
      {more}
      {failure}
    </section>
  );
}
