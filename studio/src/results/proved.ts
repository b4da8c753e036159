// What valid evidence proves, in a line. Valid evidence may well prove nothing.

import type { AuditClaim, Claim } from "../engine/reports";
import type { Tone } from "../parts/notice";
import { answer, count, names, of, onAverage } from "../wording";

type Proved = [Tone, string];

const nothing = (why: string): Proved => ["undecided", `It proves nothing: ${why}`];

function gaining(loops: { target: string }[]): Proved {
  return ["finding", `Loops that gain ${names([...new Set(loops.map((it) => it.target))])}`];
}

function audited(claim: AuditClaim): Proved {
  const { verdict, loops, target, inquiry } = claim;
  if (verdict !== "unbounded" && inquiry?.loops.length)
    return gaining([...loops.map(() => claim), ...inquiry.loops]);
  if (verdict !== null) {
    return [
      loops.length > 0
        ? "finding"
        : verdict === "unknown" || !inquiry?.complete
          ? "undecided"
          : "clear",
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
      const loops = [
        ...claim.audits.filter((it) => it.loops.length > 0),
        ...(claim.inquiry?.loops ?? []),
      ];
      if (loops.length > 0) return gaining(loops);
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
