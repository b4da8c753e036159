// Evidence from someone else. All that is said of it comes from verifying it here.

import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";

import { download } from "../drafts/files";
import { Desk } from "../engine/desk";
import { Lane } from "../engine/lane";
import { DEFAULT_CAPS } from "../limits";
import { useAnswer } from "../parts/answer";
import { Busy, Notice, ProblemNotice } from "../parts/notice";
import { Banner } from "../results/banner";
import { ClaimResult } from "../results/claim";
import { sentence, shortVersion, stopped } from "../wording";

export function EvidenceScreen({ evidence }: { evidence: string }): JSX.Element {
  return (
    <div class="stack narrow">
      <h1>Imported evidence</h1>
      <Evidence evidence={evidence} />
    </div>
  );
}

/** `version` is that of the model which it is said to be about. */
export function Evidence({
  evidence,
  version,
}: {
  evidence: string;
  version?: string;
}): JSX.Element {
  const lane = useMemo(() => new Lane(), []);
  useEffect(() => () => lane.close(), []);
  const { value, problem, isOld } = useAnswer(async () => {
    const subject = { evidence, caps: DEFAULT_CAPS };
    const report = await lane.ask(subject, "verify", null, DEFAULT_CAPS.seconds);
    return { report, desk: report.valid ? await Desk.open(lane, subject) : null };
  }, [evidence]);
  if (problem) return <ProblemNotice problem={problem} />;
  if (!value || isOld) {
    return (
      <div class="row">
        <Busy>Verifying the evidence…</Busy>
        <button type="button" onClick={() => lane.close()}>
          Cancel
        </button>
      </div>
    );
  }
  const { report, desk } = value;
  if (report.stop) {
    return (
      <Banner
        tone="undecided"
        eyebrow="Not verified"
        title="The evidence could not be checked to the end"
      >
        {stopped(report.stop)}. It proves nothing here, but <code>multiagent verify</code> can go
        further.
      </Banner>
    );
  }
  if (!desk || !report.claim) {
    return (
      <Banner tone="finding" eyebrow="Not verified" title="This evidence is invalid">
        {sentence(report.reason ?? "it does not hold")} It proves nothing.
      </Banner>
    );
  }
  if (version !== undefined && version !== report.version) {
    return (
      <Banner tone="finding" eyebrow="Not verified" title="This evidence is about another model">
        It says nothing of the files in this link.
      </Banner>
    );
  }
  const standing = (
    <Notice tone={report.status === "definitive" ? "plain" : "undecided"}>
      <p>
        {report.status === "definitive"
          ? "Every step and proof was checked again in this browser. That the model matches the real rules is the sender’s word."
          : "Its steps were replayed in this browser. It is provisional, and so holds no verdict or certificate: the model was not reviewed, or has an open assumption."}
      </p>
    </Notice>
  );
  return (
    <div class="stack" data-testid="verified">
      <ClaimResult claim={report.claim} evidence={evidence} desk={desk} cautions={standing} />
      <footer class="row spread">
        <p class="quiet">
          Model <code title={report.version}>{shortVersion(report.version)}</code>. This speaks of
          the model as written, not of any program that implements it.
        </p>
        <button type="button" class="small" onClick={() => download("evidence.json", evidence)}>
          Export the evidence
        </button>
      </footer>
    </div>
  );
}
