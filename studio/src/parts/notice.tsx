import type { ComponentChildren, JSX } from "preact";

import type { Problem } from "../engine/reports";
import { sentence } from "../wording";

export type Tone = "finding" | "clear" | "undecided" | "plain";

export function Notice({
  tone,
  children,
}: {
  tone: Tone;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class={`notice ${tone}`} role={tone === "finding" ? "alert" : "status"}>
      {children}
    </div>
  );
}

/** Text in which backticks mark code. */
export function Marked({ text }: { text: string }): JSX.Element {
  return (
    <>
      {text
        .split(/`([^`]*)`/)
        .map((part, at) => (at % 2 === 1 ? <code key={at}>{part}</code> : part))}
    </>
  );
}

export function ProblemNotice({
  problem,
  children,
}: {
  problem: Problem;
  children?: ComponentChildren;
}): JSX.Element {
  const place = [problem.file, problem.line, problem.column].filter(Boolean).join(":");
  return (
    <Notice tone="finding">
      <p>
        {place && <span class="place">{place}</span>} <Marked text={sentence(problem.message)} />{" "}
        {problem.help && (
          <span class="quiet">
            <Marked text={sentence(problem.help)} />
          </span>
        )}
      </p>
      {children}
    </Notice>
  );
}

export function Busy({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <p class="busy" role="status">
      {children}
    </p>
  );
}
