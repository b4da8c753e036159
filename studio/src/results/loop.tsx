import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

import type { Workbench } from "../drafts/workbench";
import type { Desk } from "../engine/desk";
import type { Certified, Loop, Step } from "../engine/reports";
import { Changes } from "../parts/goods";
import { amounts, count, firings, of, pace, withheld } from "../wording";
import { Fixes } from "./fixes";
import { type Phase, Stepper } from "./stepper";
import { Totals } from "./totals";

const PASSES = 3;

/** An average pass has no order to play, and a limit may need filling before a second one. */
export function passesOf({ withheld: reasons }: Certified): number {
  return reasons.includes("draw") ? 0 : reasons.includes("limited") ? 1 : PASSES;
}

export function phasesOf(setup: Step[], pass: Step[], passes: number): Phase[] {
  const repeated = Array.from({ length: passes }, (_, at) => ({
    name: `Pass ${at + 1}`,
    steps: pass,
  }));
  return [{ name: "Set-up", steps: setup }, ...repeated];
}

export function Certificate({
  certificate,
  withheld: reasons,
  target,
}: Certified & { target: string }): JSX.Element {
  const rest =
    certificate === "cycle"
      ? "puts everything else back as it was"
      : "uses nothing up, and what it leaves over is never in the way";
  return (
    <div>
      <h3>{certificate ? "Certified to repeat forever" : "No certificate"}</h3>
      <p>
        {certificate
          ? `The steps were replayed exactly. A pass raises ${target} and ${rest}. No step minds having more, and the turns do not run out, so another pass can always follow.`
          : `${reasons.includes("draw") ? "Each draw counts as its exact average" : "The steps were replayed exactly"}. The certificate is withheld because ${withheld(reasons)}.`}
      </p>
    </div>
  );
}

export function LoopView({
  loop,
  desk,
  bench,
}: {
  loop: Loop;
  desk: Desk;
  bench: Workbench;
}): JSX.Element {
  const isCertain = loop.basis === "certain";
  const phases = useMemo(() => phasesOf(loop.setup, loop.steps, passesOf(loop)), [loop]);
  return (
    <>
      <section class="card stack" aria-label="The loop">
        <div>
          <h2>{pace(loop)}</h2>
          <p class="quiet">
            It is paid by {loop.payer}.
            {loop.capital !== "0" && ` A pass needs ${of(loop, loop.capital)} to start.`}
            {loop.needs.length > 0 &&
              ` It needs ${amounts(desk.model, loop.needs)} more than the start has.`}
            {loop.limitedBy.length > 0 &&
              !loop.rounded &&
              ` Each pass uses up ${amounts(desk.model, loop.limitedBy)}.`}
            {loop.setup.length > 0 &&
              ` A set-up of ${count(firings(loop.setup), "step")} comes first.`}
          </p>
        </div>
        <Totals desk={desk} steps={(loop.rounded ?? loop).steps} target={loop.target} isLoop />
        {loop.leftovers.length > 0 && !loop.rounded && (
          <p>
            Each pass also leaves <Changes model={desk.model} goods={loop.leftovers} />
          </p>
        )}
        <div class="halves">
          <Certificate {...loop} />
          <Fixes loop={loop} bench={bench} />
        </div>
      </section>
      {(isCertain || loop.setup.length > 0) && (
        <Stepper desk={desk} phases={phases} target={loop.target} needs={loop.needs} />
      )}
    </>
  );
}
