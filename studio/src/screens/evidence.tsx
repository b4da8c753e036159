// Evidence from someone else. All that is said of it comes from verifying it here.

import type { JSX } from "preact";

import { download } from "../drafts/files";
import { Desk } from "../engine/desk";
import { DEFAULT_CAPS } from "../limits";
import { useAnswer, useLane } from "../parts/answer";
import { Busy, Notice, ProblemNotice } from "../parts/notice";
import { PageView } from "../results/page";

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
  const lane = useLane({ evidence }, [evidence]);
  const { value, problem, isOld } = useAnswer(async () => {
    const page = await lane.ask("verify", null, DEFAULT_CAPS.seconds);
    // Only valid evidence gives a model.
    return { page, desk: page.version ? await Desk.open(lane) : null };
  }, [evidence]);
  if (problem) return <ProblemNotice problem={problem} />;
  if (!value || isOld) {
    return (
      <div class="row">
        <Busy>Verifying the evidence…</Busy>
        <button onClick={() => lane.close()}>Cancel</button>
      </div>
    );
  }
  const { page, desk } = value;
  if (!desk) return <PageView page={page} />;
  if (version !== undefined && version !== page.version) {
    const message = "this evidence is about another model than the files in this link";
    return <ProblemNotice problem={{ code: "other-model", message }} />;
  }
  return (
    <div class="stack" data-testid="verified">
      <PageView page={page} desk={desk} />
      <Notice tone="plain">
        <p>
          It was checked in this browser. That the model matches the real rules is the sender’s
          word.
        </p>
        <button class="small" onClick={() => download("evidence.json", evidence)}>
          Export the evidence
        </button>
      </Notice>
    </div>
  );
}
