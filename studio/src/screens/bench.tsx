// What all the screens of an open draft share.

import type { JSX } from "preact";

import type { Workbench } from "../drafts/workbench";
import { Busy, Notice, ProblemNotice, type Tone } from "../parts/notice";
import { Share } from "../parts/share";
import { addressOf, type Screen, SCREENS } from "../route";
import { count } from "../text";
import { Play } from "./play";
import { Prose } from "./prose";
import { Review } from "./review";
import { RunScreen } from "./run";
import { Write } from "./write";

const TITLES: Record<Screen, string> = {
  write: "Write",
  review: "Review",
  run: "Run",
  play: "Play",
};

function standing(bench: Workbench): [Tone, string] {
  const reading = bench.reading.value;
  if (reading.state === "failed") return ["finding", "Has an error"];
  if (reading.state !== "read")
    return ["plain", reading.state === "empty" ? "No model yet" : "Reading…"];
  const open = reading.desk.model.openAssumptions;
  if (!bench.isReviewed.value) return ["undecided", "Not reviewed"];
  return open > 0 ? ["undecided", count(open, "open assumption")] : ["clear", "Reviewed"];
}

export function BenchBar({ bench, screen }: { bench: Workbench; screen: Screen }): JSX.Element {
  const [tone, text] = standing(bench);
  return (
    <>
      <input
        class="draft-name"
        aria-label="Name of the draft"
        maxLength={200}
        value={bench.draft.value.name}
        onInput={(event) => bench.rename(event.currentTarget.value)}
      />
      <nav aria-label="Steps">
        {SCREENS.map((it) => (
          <a
            key={it}
            href={addressOf(bench.id, it)}
            aria-current={it === screen ? "page" : undefined}
          >
            {TITLES[it]}
          </a>
        ))}
      </nav>
      <div class="row bar-end">
        <span class={`chip ${tone}`} data-testid="standing">
          {text}
        </span>
        <Share bench={bench} />
      </div>
    </>
  );
}

export function BenchScreen({ bench, screen }: { bench: Workbench; screen: Screen }): JSX.Element {
  const undoable = bench.undoable.value.at(-1);
  return (
    <>
      <h1 class="unseen">
        {TITLES[screen]}: {bench.draft.value.name}
      </h1>
      {undoable && (
        <Notice tone="plain">
          <p>{undoable.label}</p>
          <button onClick={() => bench.undo()}>Undo</button>
        </Notice>
      )}
      <Body bench={bench} screen={screen} />
    </>
  );
}

function Body({ bench, screen }: { bench: Workbench; screen: Screen }): JSX.Element {
  const reading = bench.reading.value;
  if (screen === "write")
    return reading.state === "empty" ? <Prose bench={bench} /> : <Write bench={bench} />;
  const back = (
    <a class="button" href={addressOf(bench.id, "write")}>
      Go to Write
    </a>
  );
  switch (reading.state) {
    case "empty":
      return (
        <Notice tone="plain">
          <p>
            There is no model yet.{" "}
            {bench.asking.value.request
              ? "The language model is drafting one."
              : "Have the prose interpreted, or write the rules by hand."}
          </p>
          {back}
        </Notice>
      );
    case "reading":
      return <Busy>Reading the model…</Busy>;
    case "failed":
      return <ProblemNotice problem={reading.problem}>{back}</ProblemNotice>;
    case "read": {
      const Shown = { review: Review, run: RunScreen, play: Play }[screen];
      return <Shown bench={bench} desk={reading.desk} />;
    }
  }
}
