// Colours for `.econ`. No word is reserved, so this guesses. Only the engine reads a model.

import { StreamLanguage } from "@codemirror/language";

const STATEMENTS =
  /^(?:let|table|currency|asset|any|label|modifier|turns|account|group|assume|invariant|goal|minimize|estimate|players|view|reward|end|policy|every|allow|target|intended\s+(?:rate|every)|intended|rate)\b/;
const CLAUSES =
  /^(?:for|in|where|when|and|or|keep|max|decimals|from|by|one\s+of|up\s+to|all|nothing|else|sum|mints?|burns?|offered|resolved|as|leaving|choose|set|to|takes|after|per|if|then|not)\b(?![(_])/;
const UNITS = /^(?:second|minute|hour|day|week)s?\b(?![(_.])/;
/** What stands before a unit of time. Anywhere else, `day` is an asset. */
const DURATION_NEXT = /\b(?:takes|after|every|per)\s+(?:[\w.]+\s+|\(.*\)\s*)?$/;
const WORD = /^[\p{L}_][\p{L}\p{N}_]*/u;

export const econ = StreamLanguage.define<{ isNameNext: boolean }>({
  name: "econ",
  languageData: { commentTokens: { line: "#" } },
  startState: () => ({ isNameNext: false }),
  token(stream, state) {
    const isFirst = stream.sol();
    if (stream.eatSpace()) return null;
    const wasNameNext = state.isNameNext;
    state.isNameNext = false;
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match(/^"(?:[^"\\]|\\.)*"?/)) return "string";
    if (stream.match(/^\d[\d_]*(?:\.\d+)?%?/)) return "number";
    if (isFirst && stream.match(STATEMENTS)) {
      state.isNameNext = /rate|let|table|any|modifier|account|policy|invariant/.test(
        stream.current(),
      );
      return "keyword";
    }
    const isOfTime = DURATION_NEXT.test(
      stream.string.slice(Math.max(0, stream.pos - 40), stream.pos),
    );
    if (isOfTime && stream.match(UNITS)) return "keyword";
    if (!wasNameNext && stream.match(CLAUSES)) return "keyword";
    if (stream.match(WORD)) return wasNameNext ? "propertyName" : null;
    return stream.match(/^(?:->|[<>=!]=|\.\.)/) ? "operator" : (stream.next(), null);
  },
});
