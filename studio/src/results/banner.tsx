import type { ComponentChildren, JSX } from "preact";

import type { Tone } from "../parts/notice";

interface Props {
  tone: Tone;
  eyebrow: string;
  title: string;
  children?: ComponentChildren;
}

/** The answer, which every result leads with. */
export function Banner({ tone, eyebrow, title, children }: Props): JSX.Element {
  return (
    <section class={`banner ${tone}`} role="status">
      <p class="eyebrow">{eyebrow}</p>
      <h2>{title}</h2>
      {children && <p>{children}</p>}
    </section>
  );
}

export const EYEBROWS: Record<Tone, string> = {
  finding: "Finding",
  clear: "All clear",
  undecided: "Undecided",
  plain: "Result",
};
