import type { ComponentChildren, JSX } from "preact";

import { allOf, type Problem } from "../problem";
import { sentence } from "../text";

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
  const place = (it: Problem): string => [it.file, it.line, it.column].filter(Boolean).join(":");
  return (
    <Notice tone="finding">
      <div>
        {allOf(problem).map((it, at) => (
          <p key={at}>
            {place(it) && <span class="place">{place(it)}</span>}{" "}
            <Marked text={sentence(it.message)} />{" "}
            <span class="quiet">{it.help && <Marked text={sentence(it.help)} />}</span>
          </p>
        ))}
      </div>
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
