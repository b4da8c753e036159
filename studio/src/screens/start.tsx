import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";

import { type Content, newDraft } from "../drafts/draft";
import { BLANK, EXAMPLES } from "../drafts/examples";
import { download } from "../drafts/files";
import { BACKUP, intake } from "../drafts/intake";
import * as store from "../drafts/store";
import { Notice, ProblemNotice } from "../parts/notice";
import { Picker } from "../parts/picker";
import { problemOf, type Problem } from "../problem";
import { addressOf, go, imported, route, type Screen } from "../route";
import { names, sentence } from "../text";

function begin(content: Partial<Content>, screen: Screen = "write"): void {
  go(store.add(newDraft(content)), screen);
}

/** `missing` says that the address was that of a draft which cannot be opened. */
export function Start({ missing = false }: { missing?: boolean }): JSX.Element {
  const [problem, setProblem] = useState<Problem>();
  const bring = async (files: File[]): Promise<void> => {
    try {
      const brought = await intake(files);
      if (!("evidence" in brought)) return begin(brought);
      imported.value = brought.evidence;
      location.hash = "#/evidence";
      // After a reload the address is that already, and so does not change.
      route.value = { page: "evidence" };
    } catch (thrown) {
      setProblem(problemOf(thrown));
    }
  };
  return (
    <div class="stack narrow start">
      {missing && (
        <Notice tone="undecided">
          That draft cannot be opened. Drafts stay in the browser that made them; Share makes a link
          for others.
        </Notice>
      )}
      <section class="hero">
        <h1>Find the loop that makes money from nothing.</h1>
        <p class="lede">
          Bring the rules of a game or a shop. Get each exploit step by step, with the price that
          mends it, or a proof that there is none.
        </p>
      </section>
      {problem && <ProblemNotice problem={problem} />}
      <section class="tiles ways" aria-label="Ways to start">
        <button class="tile" onClick={() => begin({})}>
          <span class="glyph" aria-hidden>
            ¶
          </span>
          <b>Paste rules in prose</b>
          <span class="quiet">A language model drafts a rulebook, and you review it.</span>
        </button>
        <button
          class="tile"
          onClick={() => begin({ files: [{ name: "rules.econ", text: BLANK }] })}
        >
          <span class="glyph" aria-hidden>
            →
          </span>
          <b>Write the rules</b>
          <span class="quiet">One line for each trade, checked as you type.</span>
        </button>
        <Picker class="tile drop" onFiles={bring}>
          <span class="glyph" aria-hidden>
            ↑
          </span>
          <b>Drop or choose files</b>
          <span class="quiet">
            Spreadsheets, game files, or evidence to verify. They stay on this computer.
          </span>
        </Picker>
      </section>
      <Drafts />
      <section>
        <h2>Examples</h2>
        <div class="tiles">
          {EXAMPLES.map((example) => (
            <button
              key={example.name}
              class="tile"
              onClick={() => begin(example, example.kind === "Prose" ? "review" : "write")}
            >
              <span class="row spread">
                <b>{example.name}</b> <span class="chip plain">{example.kind}</span>
              </span>
              <span class="quiet">{example.about}</span>
            </button>
          ))}
        </div>
      </section>
    </div>
  );
}

function Drafts(): JSX.Element | null {
  const entries = useMemo(store.list, [store.changes.value]);
  if (entries.length === 0) return null;
  return (
    <section>
      <h2>Your drafts</h2>
      <ul class="card flush rows">
        {entries.map((entry) => {
          const name =
            "draft" in entry ? entry.draft.name || "Untitled" : "A draft that cannot be opened";
          return (
            <li key={entry.id}>
              <div>
                {"draft" in entry ? (
                  <a href={addressOf(entry.id, "write")}>{name}</a>
                ) : (
                  <b class="bad">{name}</b>
                )}
                <div class="quiet">
                  {"draft" in entry
                    ? `${names(entry.draft.files.map((it) => it.name)) || "Prose"} · ${new Date(entry.draft.saved).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}`
                    : `${sentence(entry.problem.message)} It is left as it is.`}
                </div>
              </div>
              <div class="row">
                <button
                  class="small"
                  aria-label={`Download ${name}`}
                  onClick={() =>
                    download(
                      name + BACKUP,
                      "draft" in entry ? JSON.stringify(entry.draft) : entry.raw,
                    )
                  }
                >
                  Download
                </button>
                <button
                  class="small"
                  aria-label={`Delete ${name}`}
                  onClick={() => confirm(`Delete “${name}” for good?`) && store.remove(entry.id)}
                >
                  Delete
                </button>
              </div>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
