// Results that are one plan.

import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";

import type { Desk } from "../engine/desk";
import type { SearchReport, SolveReport, Step } from "../engine/reports";
import { count, firings, of, price } from "../wording";
import { Banner, EYEBROWS } from "./banner";
import { Certificate } from "./loop";
import { Stepper } from "./stepper";
import { Totals } from "./totals";

interface PlanProps {
  title: string;
  about?: string;
  steps: Step[];
  target?: string;
  desk: Desk;
  children?: ComponentChildren;
}

export function PlanView({ title, about, steps, target, desk, children }: PlanProps): JSX.Element {
  const phases = useMemo(() => [{ name: "The plan", steps }], [steps]);
  return (
    <>
      <section class="card stack">
        <div>
          <h2>{title}</h2>
          <p class="quiet">
            It takes {count(firings(steps), "step")}. {about}
          </p>
        </div>
        <Totals desk={desk} steps={steps} target={target} />
        {children}
      </section>
      <Stepper desk={desk} phases={phases} target={target} />
    </>
  );
}

interface Props<Report> {
  report: Report;
  desk: Desk;
  cautions: ComponentChildren;
}

export function SearchResult({ report, desk, cautions }: Props<SearchReport>): JSX.Element {
  const { outcome, steps, minGain, conclusion } = report;
  const [gain, depth] = [of(report, report.gain), count(report.depth, "step")];
  const title = {
    found: `${gain} can be gained in ${count(firings(steps), "step")}`,
    exhausted: minGain
      ? `${of(report, minGain)} cannot be gained within ${depth}`
      : `The highest gain within ${depth} is ${gain}`,
    stopped: `The search was stopped at a gain of ${gain}`,
  }[outcome];
  return (
    <>
      <Banner
        tone={conclusion === "clear" ? "plain" : conclusion}
        eyebrow={EYEBROWS[conclusion === "clear" ? "plain" : conclusion]}
        title={title}
      >
        It stored {count(report.states, "state")}.{" "}
        {outcome === "found"
          ? "No shorter way gains as much."
          : "It says nothing of longer plans; an audit does."}
      </Banner>
      {cautions}
      {steps.length > 0 && (
        <PlanView title={`The way to +${gain}`} steps={steps} target={report.target} desk={desk}>
          <Certificate {...report} />
        </PlanView>
      )}
    </>
  );
}

export function SolveResult({ report, desk, cautions }: Props<SolveReport>): JSX.Element {
  const { outcome, minimize, cost, costs, steps, optimal, conclusion } = report;
  const title =
    cost !== null
      ? `The goal is reached for ${price(minimize, costs ?? [])}`
      : outcome === "unreachable"
        ? "The goal cannot be reached"
        : "No plan was found";
  const quality = optimal
    ? "The solver has shown that no plan is cheaper."
    : cost !== null
      ? "A cheaper plan may exist."
      : "";
  return (
    <>
      <Banner
        tone={conclusion}
        eyebrow={conclusion === "clear" ? "Solved" : EYEBROWS[conclusion]}
        title={title}
      >
        {quality} It stored {count(report.states, "state")}.
      </Banner>
      {cautions}
      {steps && steps.length > 0 && (
        <PlanView
          title="The plan"
          about="Each was replayed exactly."
          steps={steps}
          target={minimize[0]?.name ?? undefined}
          desk={desk}
        />
      )}
    </>
  );
}
