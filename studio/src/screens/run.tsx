import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { download } from "../drafts/files";
import type { Run, Workbench } from "../drafts/workbench";
import type { Desk } from "../engine/desk";
import { Notice, ProblemNotice } from "../parts/notice";
import { AuditResult } from "../results/audit";
import { Graph } from "../results/graph";
import { SearchResult, SolveResult } from "../results/plans";
import { SimulationResult } from "../results/simulation";
import { addressOf } from "../route";
import { count, rough, shortVersion, stopped } from "../wording";
import { JobForm } from "./job-form";

const PHASES: Record<string, string> = {
  ceilings: "Working out how much each balance can hold",
  prices: "Looking for a proof",
  loops: "Turning a paying mix into steps",
  states: "Going through the states",
  verifying: "Checking what was found",
};

export function RunScreen({ bench, desk }: { bench: Workbench; desk: Desk }): JSX.Element {
  const run = bench.run.value;
  const results = useRef<HTMLDivElement>(null);
  // On a narrow screen the answer is below the form, and after a fix it is above the button.
  useEffect(() => {
    if (run.state !== "idle")
      results.current
        ?.querySelector(".banner, .running, .notice")
        ?.scrollIntoView({ block: "nearest" });
  }, [run.state]);
  return (
    <div class="split reversed">
      <JobForm bench={bench} model={desk.model} />
      <div class="stack" ref={results}>
        {" "}
        {run.state === "cancelled" && (
          <Notice tone="plain">
            <p>Cancelled. There is no result.</p>
          </Notice>
        )}
        {run.state === "stale" && (
          <Notice tone="undecided">
            <p>The draft changed during the run, so its result was thrown away. Run it again.</p>
          </Notice>
        )}
        {run.state === "failed" && <ProblemNotice problem={run.problem} />}
        {run.state === "running" && <Running run={run} onCancel={() => bench.cancel()} />}
        {run.state === "done" && <Result key={run.id} bench={bench} run={run} />}
        {run.state !== "done" && run.state !== "running" && (
          <section class="card">
            <h2>The economy</h2>
            <Graph model={desk.model} />
          </section>
        )}
      </div>
    </div>
  );
}

function Running({
  run,
  onCancel,
}: {
  run: Run & { state: "running" };
  onCancel: () => void;
}): JSX.Element {
  const [now, setNow] = useState(performance.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(performance.now()), 200);
    return () => clearInterval(timer);
  }, []);
  const [seconds, states] = [Math.max(0, now - run.started) / 1000, run.progress?.states ?? 0];
  const isSimulation = run.job.kind === "simulate";
  return (
    <section class="card stack running" aria-label="Progress">
      <div class="row spread">
        <h2 class="busy">
          {isSimulation ? "Playing the runs" : (PHASES[run.progress?.phase ?? ""] ?? "Starting")}…
        </h2>
        <button type="button" onClick={onCancel}>
          Cancel
        </button>
      </div>
      <label class="field">
        <span>
          {seconds.toFixed(1)} of {count(run.caps.seconds, "second")}
        </span>
        <progress value={seconds} max={run.caps.seconds} />
      </label>
      {!isSimulation && (
        <label class="field">
          <span>
            {rough(states)} of {count(run.caps.states, "state")}
          </span>
          <progress value={states} max={run.caps.states} />
        </label>
      )}
    </section>
  );
}

function Result({
  bench,
  run: { outcome, desk, seconds },
}: {
  bench: Workbench;
  run: Run & { state: "done" };
}): JSX.Element {
  const { report, evidence } = outcome;
  const open = report.openAssumptions.length;
  const reasons = [
    !report.reviewed && "the model is not reviewed",
    open > 0 && `it has ${count(open, "open assumption")}`,
  ];
  const cautions = (
    <>
      {report.stop && (
        <Notice tone="undecided">
          <p>
            <b>Stopped early.</b> {stopped(report.stop)}, and may have missed something.
          </p>
        </Notice>
      )}
      {report.status === "provisional" && (
        <Notice tone="undecided">
          <p>
            <b>Provisional:</b> {reasons.filter(Boolean).join(", and ")}. This is neither a
            certificate nor an all-clear.
          </p>
          <a class="button small" href={addressOf(bench.id, "review")}>
            Review it
          </a>
        </Notice>
      )}
    </>
  );
  return (
    <div
      class="stack"
      data-testid="result"
      data-version={report.version}
      data-verdict={"verdict" in report ? report.verdict : undefined}
    >
      {outcome.kind === "audit" && (
        <AuditResult {...outcome} desk={desk} bench={bench} cautions={cautions} />
      )}
      {outcome.kind === "search" && (
        <SearchResult report={outcome.report} desk={desk} cautions={cautions} />
      )}
      {outcome.kind === "solve" && (
        <SolveResult report={outcome.report} desk={desk} cautions={cautions} />
      )}
      {outcome.kind === "simulate" && <SimulationResult {...outcome} cautions={cautions} />}
      <footer class="row spread">
        <p class="quiet">
          Model <code title={report.version}>{shortVersion(report.version)}</code>, in{" "}
          {seconds.toFixed(2)} s. This speaks of the model as written, not of any program that
          implements it.
        </p>
        <div class="row">
          <button
            type="button"
            class="small"
            onClick={() => download(`${outcome.kind}.json`, JSON.stringify(report, null, 2))}
          >
            Export the report
          </button>
          {evidence && (
            <button type="button" class="small" onClick={() => download("evidence.json", evidence)}>
              Export the evidence
            </button>
          )}
        </div>
      </footer>
    </div>
  );
}
