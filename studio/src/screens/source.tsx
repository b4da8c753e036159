// The prose of a rulebook, with what is quoted and what is not.

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";

import type { Rate } from "../engine/model";
import { count } from "../text";

export function quotesOf(rate: Rate): string[] {
  return [...new Set([...(rate.clauses ?? []), rate.supply?.unlimited ?? []].flat())];
}

/** Marks each character that one of some quotes covers. A quote that comes twice covers its first
 * place alone, so that a short one cannot make the whole prose look checked. */
function cover(marks: Uint8Array, source: string, quotes: string[], mark: number): Uint8Array {
  for (const quote of quotes) {
    const at = source.indexOf(quote);
    if (at >= 0) marks.fill(mark, at, at + quote.length);
  }
  return marks;
}

/** Whether text between quotes says anything. */
const says = (text: string): boolean =>
  /[\p{L}\p{N}]/u.test(text.replace(/^\W*(?:and|but)\W*$/i, ""));

export function Source({
  source,
  rates,
  current,
}: {
  source: string;
  rates: Rate[];
  current?: Rate;
}): JSX.Element {
  const quoted = useMemo(
    () => cover(new Uint8Array(source.length), source, [...new Set(rates.flatMap(quotesOf))], 1),
    [source, rates],
  );
  const marks = cover(quoted.slice(), source, current ? quotesOf(current) : [], 2);
  const parts: (JSX.Element | string)[] = [];
  let unquoted = 0;
  for (let [from, to] = [0, 0]; from < source.length; from = to) {
    while (to < source.length && marks[to] === marks[from]) to++;
    const text = source.slice(from, to);
    if (marks[from]) {
      parts.push(
        <mark key={from} class={marks[from] === 2 ? "current" : ""}>
          {text}
        </mark>,
      );
    } else if (says(text)) {
      const [lead = "", words] = [
        /^[\s.,;:]*/.exec(text)?.[0],
        text.replace(/^[\s.,;:]*/, "").trimEnd(),
      ];
      parts.push(
        lead,
        <span key={from} class="unquoted" title="No action quotes this">
          {words}
        </span>,
        text.slice(lead.length + words.length),
      );
      unquoted++;
    } else {
      parts.push(text);
    }
  }
  return (
    <section class="card">
      <h2>The rules as written</h2>
      <p class="source" tabIndex={0}>
        {parts}
      </p>
      <p class="legend">
        <mark>Quoted by an action</mark>{" "}
        {unquoted > 0 ? (
          <>
            <span class="unquoted">Not quoted</span>{" "}
            <span class="quiet">{count(unquoted, "passage")}: is a rule missing?</span>
          </>
        ) : (
          <span class="quiet">Every passage is.</span>
        )}
      </p>
    </section>
  );
}
