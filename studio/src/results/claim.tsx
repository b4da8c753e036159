// What valid evidence proves. Its steps are read from the file only once it has been verified.

import type { ComponentChildren, JSX } from "preact";
import { useMemo, useState } from "preact/hooks";

import type { Desk } from "../engine/desk";
import type { AuditClaim, Certified, Claim, Good, InquiryClaim, Step } from "../engine/reports";
import { useSome } from "../parts/lists";
import { Notice } from "../parts/notice";
import { of, price } from "../wording";
import { proved } from "./proved";
import { Banner } from "./banner";
import { Certificate, passesOf, phasesOf } from "./loop";
import { Stepper } from "./stepper";
import { Totals } from "./totals";

interface Traced {
  setup?: Step[];
  steps: Step[];
  strategy?: { choices: { step: Step }[] };
}
interface TracedInquiry {
  loops: { trace: Traced }[];
}
interface TracedAudit {
  inquiry?: TracedInquiry;
  loops: Traced[];
  best: Traced;
}
interface File {
  claim: {
    audit?: TracedAudit;
    survey?: { audits: TracedAudit[]; inquiry?: TracedInquiry };
    search?: { trace: Traced };
    solve?: { plans: Traced[] };
    explore?: Traced;
    trace?: Traced;
  };
}

interface Exhibit extends Traced {
  title: string;
  target?: string;
  certified?: Certified;
  isLoop?: boolean;
  needs?: Good[];
}

/** Steps without their traces. */
function bare(steps: Step[] = []): Step[] {
  return steps.map((it) =>
    "repeat" in it
      ? { repeat: it.repeat, steps: bare(it.steps) }
      : { rate: it.rate, units: it.units, roles: it.roles, outcome: it.outcome },
  );
}

function ofAudit(claim: AuditClaim, traced?: TracedAudit): Exhibit[] {
  const loops = claim.loops.map((loop, at) => ({
    steps: [],
    ...traced?.loops[at],
    title: `Loop ${at + 1}: +${of(claim, loop.gain)} each pass${loop.withheld.includes("draw") ? " on average" : ""}`,
    target: claim.target,
    certified: loop,
    isLoop: true,
  }));
  return [
    ...loops,
    {
      steps: [],
      ...traced?.best,
      title: `The best plan: +${of(claim, claim.gain)}`,
      target: claim.target,
    },
  ];
}

function ofInquiry(claim?: InquiryClaim | null, traced?: TracedInquiry): Exhibit[] {
  return (claim?.loops ?? []).map((loop, at) => ({
    steps: [],
    ...traced?.loops[at]?.trace,
    title: `Further loop ${at + 1}: +${of(loop, loop.gain)} each pass${loop.withheld.includes("draw") ? " on average" : ""}`,
    target: loop.target,
    certified: loop,
    isLoop: true,
    needs: loop.needs,
  }));
}

function exhibits(claim: Claim, { claim: traced }: File): Exhibit[] {
  switch (claim.kind) {
    case "audit":
      return [...ofInquiry(claim.inquiry, traced.audit?.inquiry), ...ofAudit(claim, traced.audit)];
    case "survey":
      return [
        ...claim.audits.flatMap((audit, at) => ofAudit(audit, traced.survey?.audits[at])),
        ...ofInquiry(claim.inquiry, traced.survey?.inquiry),
      ];
    case "search":
      return [
        {
          steps: [],
          ...traced.search?.trace,
          title: `The way to +${of(claim, claim.trace.gain)}`,
          target: claim.target,
          certified: claim.trace,
        },
      ];
    case "solve":
      return (traced.solve?.plans ?? []).map((plan, at) => ({
        ...plan,
        title: `A plan for ${price(claim.minimize, claim.costs[at] ?? [])}`,
      }));
    case "trace":
      return [{ steps: [], ...traced.trace, title: "The play" }];
    case "explore":
      return [
        {
          steps: [],
          ...traced.explore,
          title: claim.extent === "broken" ? "The way to that state" : "The way to a deadlock",
        },
      ];
  }
}

interface Props {
  claim: Claim;
  evidence: string;
  desk: Desk;
  cautions: ComponentChildren;
}

export function ClaimResult({ claim, evidence, desk, cautions }: Props): JSX.Element {
  const all = useMemo(
    () => exhibits(claim, JSON.parse(evidence)).filter((it) => it.steps.length > 0),
    [claim],
  );
  const [chosen, choose] = useState(0);
  const [listed, more] = useSome(all, 6, "trace");
  const [[tone, title], exhibit] = [proved(claim), all[chosen]];
  const isPartial =
    (claim.kind === "audit" || claim.kind === "survey") &&
    tone !== "finding" &&
    !claim.inquiry?.complete;
  return (
    <>
      <Banner tone={tone} eyebrow="Verified" title={title} />
      {cautions}
      {isPartial && (
        <Notice tone="undecided">
          <p>
            <b>A loop could be hidden.</b> This evidence does not rule out loops that need more than
            the start, are limited, or use intended income.
          </p>
        </Notice>
      )}
      {all.length > 1 && (
        <section class="card flush" aria-label="Traces">
          <div class="loops">
            {listed.map((it, at) => (
              <button
                key={at}
                type="button"
                aria-pressed={at === chosen}
                onClick={() => choose(at)}
              >
                {it.title}
              </button>
            ))}
          </div>
          {more}
        </section>
      )}
      {exhibit && <ExhibitView key={chosen} exhibit={exhibit} desk={desk} />}
    </>
  );
}

function ExhibitView({ exhibit, desk }: { exhibit: Exhibit; desk: Desk }): JSX.Element {
  const { title, target = "", certified, isLoop, strategy, needs } = exhibit;
  const { steps, phases } = useMemo(() => {
    const pass = bare(exhibit.steps);
    const phases = isLoop
      ? phasesOf(bare(exhibit.setup), pass, certified ? passesOf(certified) : 0)
      : [{ name: "The plan", steps: pass }];
    return { steps: strategy ? bare(strategy.choices.map((it) => it.step)) : pass, phases };
  }, [exhibit]);
  return (
    <>
      <section class="card stack">
        <h2>{title}</h2>
        <Totals desk={desk} steps={steps} target={target || undefined} isLoop={isLoop} />
        {certified && <Certificate {...certified} target={target} />}
      </section>
      <Stepper desk={desk} phases={phases} target={target} needs={needs} />
    </>
  );
}
