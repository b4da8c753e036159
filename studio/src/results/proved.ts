// What valid evidence proves, in a line. Valid evidence may well prove nothing.

import type { AuditClaim, Claim } from "../engine/reports";
import type { Tone } from "../parts/notice";
import { answer, count, names, of, onAverage } from "../wording";

type Proved = [Tone, string];

const nothing = (why: string): Proved => ["undecided", `It proves nothing: ${why}`];

function audited(claim: AuditClaim): Proved {
  const { verdict, loops, target } = claim;
  if (verdict !== null) {
    return [
      loops.length > 0 ? "finding" : verdict === "unknown" ? "undecided" : "clear",
      answer({ ...claim, verdict }),
    ];
  }
  return loops.length > 0
    ? ["finding", `${count(loops.length, "loop")} that can gain ${target}`]
    : ["undecided", "It proves no verdict"];
}

function explored({
  extent,
  always,
  depth,
  states,
  deadlock,
}: Claim & { kind: "explore" }): Proved {
  const where = extent === "depth" ? `within ${count(depth ?? 0, "step")}` : "that can be reached";
  if (extent === "broken") return ["finding", `Its steps lead to a state that breaks ${always}`];
  if (extent !== "complete" && extent !== "depth") return nothing("the exploration was stopped");
  const stuck =
    deadlock === null ? "" : deadlock ? ", and there is a deadlock" : ", and there is no deadlock";
  return [
    "plain",
    (always
      ? `${always} in every state ${where}`
      : `It counts ${count(states ?? 0, "state")} ${where}`) + stuck,
  ];
}

export function proved(claim: Claim): Proved {
  switch (claim.kind) {
    case "audit":
      return audited(claim);
    case "survey": {
      const gaining = claim.audits.filter((it) => it.loops.length > 0).map((it) => it.target);
      if (gaining.length > 0) return ["finding", `Loops that gain ${names(gaining)}`];
      const lines = claim.audits.flatMap(({ verdict, ...rest }) =>
        verdict ? answer({ ...rest, verdict }) : [],
      );
      if (claim.cleared.length > 0)
        lines.unshift(
          `${count(claim.cleared.length, "asset")} cannot grow from nothing${onAverage(claim.basis)}`,
        );
      return lines.length > 0 ? ["plain", lines.join(". ")] : ["undecided", "It proves no verdict"];
    }
    case "search": {
      const [gain, depth] = [of(claim, claim.trace.gain), count(claim.depth, "step")];
      const restored = claim.restore ? ", with all else restored" : "";
      if (claim.outcome === "found")
        return ["finding", `${gain} can be gained within ${depth}${restored}`];
      if (claim.outcome === "exhausted")
        return ["plain", `The highest gain within ${depth} is ${gain}${restored}`];
      return ["undecided", `A search was stopped at a gain of ${gain}, and more may be possible`];
    }
    case "solve":
      return claim.costs.length > 0
        ? ["plain", `The goal is reached by ${count(claim.costs.length, "plan")}`]
        : nothing("it holds no plan");
    case "trace":
      return ["plain", `A play of ${count(BigInt(claim.firings), "step")} replays`];
    case "explore":
      return explored(claim);
  }
}
