import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

import type { Workbench } from "../drafts/workbench";
import type { Desk } from "../engine/desk";
import type { Model } from "../engine/model";
import type { AuditReport, Mend, Particulars, SurveyReport } from "../engine/reports";
import { useSome } from "../parts/lists";
import { Notice } from "../parts/notice";
import { answer, count, major, names, of, onAverage, pace, story } from "../wording";
import { Banner, EYEBROWS } from "./banner";
import { MendSet } from "./fixes";
import { Graph } from "./graph";
import { LoopView } from "./loop";
import { PlanView } from "./plans";

interface Props {
  report: AuditReport | SurveyReport;
  mend: Mend | null;
  desk: Desk;
  bench: Workbench;
  cautions: ComponentChildren;
}

function headline(model: Model, report: AuditReport | SurveyReport): string {
  const [first] = report.loops;
  if (first && report.verdict !== "unbounded") return story(model, first);
  if (report.target !== null) return answer(report);
  const unlimited = report.targets
    .filter((it) => it.verdict === "unbounded")
    .map((it) => it.target);
  return {
    unbounded: `Unlimited ${names(unlimited)}`,
    bounded: "Bounded: nothing can grow without end",
    fair: "Fair: nothing grows without end but by intended income or luck",
    unknown: "Unknown: it was not proved that nothing can grow",
  }[report.verdict];
}

function subline(
  { loops, complete, verdict, basis }: AuditReport | SurveyReport,
  isWarned: boolean,
): string {
  if (loops.length > 0) {
    const pay = `${count(loops.length, "loop")} ${loops.length === 1 ? "pays" : "pay"}.`;
    return `${pay} ${complete ? `Every other loop is proved to share ${loops.length === 1 ? "the rate that pays it" : "a rate that pays one of them"}.` : "There may be more."}`;
  }
  if (verdict === "unknown") return "No loop was found either. This is no all-clear.";
  if (isWarned) return "No loop was found, but one could be hidden.";
  return complete
    ? `No loop pays${onAverage(basis)}.`
    : "No loop was found, but the proof does not rule them out.";
}

export function AuditResult({ report, mend, desk, bench, cautions }: Props): JSX.Element {
  const { loops } = report;
  const [chosen, choose] = useState(0);
  const [listed, more] = useSome(loops, 6, "loop");
  const audits = report.target === null ? report.targets : [report];
  const [others, moreOthers] = useSome(
    audits.filter((it) => it.verdict !== "unbounded"),
    3,
    "audit",
  );
  const loop = loops[chosen];
  const warnings = report.warnings.map((it) => it.message);
  return (
    <>
      <Banner
        tone={report.conclusion}
        eyebrow={EYEBROWS[report.conclusion]}
        title={headline(desk.model, report)}
      >
        {subline(report, warnings.length > 0)}
      </Banner>
      {cautions}
      {warnings.length > 0 && (
        <Notice tone="undecided">
          <p>
            <b>A loop could be hidden.</b> Note that {names([...new Set(warnings)])}.
          </p>
        </Notice>
      )}
      {mend && (loops.length > 1 || mend.changes.length > 1) && (
        <MendSet mend={mend} bench={bench} />
      )}
      {loops.length > 1 && (
        <section class="card flush" aria-label="Loops">
          <div class="loops">
            {listed.map((it, at) => (
              <button
                key={at}
                type="button"
                aria-pressed={at === chosen}
                onClick={() => choose(at)}
              >
                <b>{it.payer}</b> <span class="quiet">{pace(it)}</span>
              </button>
            ))}
          </div>
          {more}
        </section>
      )}
      {loop && <LoopView key={chosen} loop={loop} desk={desk} bench={bench} />}

      {others.map((audit) => (
        <Proof key={audit.target} audit={audit} desk={desk} isOneOfMany={report.target === null} />
      ))}
      {moreOthers}
      {report.target === null && <Cleared report={report} />}
      {!loop && !others.some((it) => it.best?.steps.length) && (
        <section class="card">
          <h2>The economy</h2>
          <Graph model={desk.model} />
        </section>
      )}
    </>
  );
}

function why({ verdict, certificate, basis, target }: Particulars): string {
  if (verdict === "unknown") return "Neither a loop that repeats forever nor a bound was shown.";
  if (certificate === null)
    return "The same proof was checked exactly, but a provisional result gets no certificate.";
  if (certificate === "exhaustion")
    return `Every state that could matter was counted, and none holds more ${target}.`;
  const rates = verdict === "fair" ? "no rate but an intended one" : "no rate";
  return `Each thing was given a value in ${target}, and it was checked exactly that ${rates} raises the total${onAverage(basis)}. So no way of playing can from the given start, however long it is.`;
}

function Proof({
  audit,
  desk,
  isOneOfMany,
}: {
  audit: Particulars;
  desk: Desk;
  isOneOfMany: boolean;
}): JSX.Element {
  const { best, bound, unplayed } = audit;
  const [income, more] = useSome(
    audit.income.toSorted((a, b) => Number(BigInt(b.worth) - BigInt(a.worth))),
    6,
    "rate",
  );
  const quality =
    bound === best?.gain
      ? "It reaches the bound, so this is the exact maximum."
      : "More may be possible.";
  return (
    <>
      <section class="card stack">
        <h2>
          {isOneOfMany
            ? answer(audit)
            : audit.certificate
              ? "Why this is certain"
              : "No certificate"}
        </h2>
        <p>{why(audit)}</p>
        {income.length > 0 && (
          <ul class="tips">
            {income.map((it) => (
              <li key={it.rate}>
                <b>{it.rate}</b> is worth at most {of(audit, it.worth)} each time
                {onAverage(audit.basis)}.
              </li>
            ))}
          </ul>
        )}
        {more}
        {unplayed.map(({ mix, gain, lacks }, at) => (
          <p key={at}>
            On paper,{" "}
            {names(
              mix.map((it) => it.rate),
              8,
            )}{" "}
            gain {of(audit, gain)}, but no way was found to play that.{" "}
            {lacks
              .slice(0, 4)
              .map(
                ({ needed, held }) =>
                  `It needs ${major(needed.amount, needed.decimals)} ${desk.model.label(needed)}, and the start has ${major(held, needed.decimals)}. `,
              )}
          </p>
        ))}
      </section>
      {best && best.steps.length > 0 && (
        <PlanView
          title={`The best plan: +${of(audit, best.gain)}`}
          about={quality}
          steps={best.steps}
          target={audit.target}
          desk={desk}
        />
      )}
    </>
  );
}

function Cleared({
  report: { cleared, unsettled, basis },
}: {
  report: SurveyReport;
}): JSX.Element | null {
  if (cleared.length + unsettled.length === 0) return null;
  return (
    <section class="card stack">
      <h2>The other assets</h2>
      {cleared.length > 0 && (
        <p>
          These cannot grow from nothing{onAverage(basis)}: {names(cleared, 30)}.
        </p>
      )}
      {unsettled.length > 0 && <p>There was no time for {names(unsettled, 30)}.</p>}
    </section>
  );
}
