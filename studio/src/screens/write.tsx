import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { newDraft, type Options } from "../drafts/draft";
import { bytesOf, download, withFiles } from "../drafts/files";
import { modelFiles } from "../drafts/intake";
import * as store from "../drafts/store";
import type { Workbench } from "../drafts/workbench";
import type { Problem } from "../engine/reports";
import { FileView } from "../parts/file-view";
import { ProblemNotice } from "../parts/notice";
import { Picker } from "../parts/picker";
import { problemOf } from "../problem";
import { addressOf, go } from "../route";
import { count, shortVersion } from "../wording";

const LANGUAGE: [string, string][] = [
  ["asset key, gem", "Name each thing."],
  ["asset slot max 10", "Cap one."],
  ["rate buy: 5 gold -> key", "Take, and give."],
  ["… keep key", "Need, and not use up."],
  ["… when gem <= 3", "Allow it only then."],
  ["… -> one of { 1: gem, 9: nothing }", "Leave it to chance."],
  ["intended rate pay: nothing -> 5 gold", "Fair income."],
];

export function Write({ bench }: { bench: Workbench }): JSX.Element | null {
  const { files, options } = bench.draft.value;
  const [picked, pick] = useState<string>();
  const [visits, setVisits] = useState(0);
  const [refusal, setRefusal] = useState<Problem>();
  const file = files.find((it) => it.name === picked) ?? files[0];
  if (!file) return null;
  const reading = bench.reading.value;
  const problem = reading.state === "failed" ? reading.problem : undefined;

  const add = async (brought: File[]): Promise<void> => {
    try {
      const added = await modelFiles(brought, files);
      if (added.length > 0)
        bench.edit(
          { files: withFiles(bench.draft.value.files, added) },
          `Added ${count(added.length, "file")}.`,
        );
      pick(added[0]?.name ?? picked);
      setRefusal(undefined);
    } catch (thrown) {
      setRefusal(problemOf(thrown));
    }
  };
  const hasOptions = Object.values(options).some(Boolean);
  const isRules = files.some((it) => /\.econ$/i.test(it.name));
  const isRulebook =
    files.length === 1 &&
    /\.json$/i.test(file.name) &&
    "text" in file &&
    file.text.includes('"actions"');
  return (
    <div class="split">
      <div class="stack">
        {refusal && <ProblemNotice problem={refusal} />}
        <FileView
          files={files}
          file={file}
          onPick={pick}
          problem={problem?.file === file.name ? problem : undefined}
          visits={visits}
          histories={bench.histories}
          onEdit={(text) =>
            bench.edit({ files: withFiles(bench.draft.value.files, [{ name: file.name, text }]) })
          }
        >
          <Picker class="small" onFiles={add}>
            Add files
          </Picker>
          <button type="button" class="small" onClick={() => download(file.name, bytesOf(file))}>
            Download
          </button>
          {files.length > 1 && (
            <button
              type="button"
              class="small"
              onClick={() =>
                confirm(`Remove ${file.name} from the draft?`) &&
                bench.edit({ files: files.filter((it) => it !== file) }, `Removed ${file.name}.`)
              }
            >
              Remove
            </button>
          )}
        </FileView>
        {problem && (
          <ProblemNotice problem={problem}>
            {problem.line && (
              <button
                type="button"
                class="small"
                onClick={() => (pick(problem.file ?? picked), setVisits(visits + 1))}
              >
                Go there
              </button>
            )}
          </ProblemNotice>
        )}
      </div>
      <aside class="stack">
        <Summary bench={bench} />
        {(hasOptions || (!isRulebook && files.some((it) => !/\.econ$/i.test(it.name)))) && (
          <ReadingOptions
            options={options}
            onChange={(change) => bench.edit({ options: { ...options, ...change } })}
          />
        )}
        {isRules && (
          <section class="card">
            <h2>The language</h2>
            <dl class="crib">
              {LANGUAGE.map(([line, meaning]) => (
                <div key={line}>
                  <dt>
                    <code>{line}</code>
                  </dt>
                  <dd class="quiet">{meaning}</dd>
                </div>
              ))}
            </dl>
          </section>
        )}
      </aside>
    </div>
  );
}

function Summary({ bench }: { bench: Workbench }): JSX.Element {
  const model = bench.desk.value?.model;
  const prose = model?.document.source;
  const facts = [
    ["Rates", model?.check.rates],
    ["Assets", model?.check.assets],
    ["Accounts", model?.check.accounts],
  ] as const;
  return (
    <section class="card">
      <div class="row spread">
        <h2>The model</h2>
        {model && (
          <code data-testid="version" title={model.check.version}>
            {shortVersion(model.check.version)}
          </code>
        )}
      </div>
      <dl class="facts">
        {facts.map(([name, number]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{number?.toLocaleString("en") ?? "–"}</dd>
          </div>
        ))}
      </dl>
      <div class="row">
        <a class="button primary" href={addressOf(bench.id, "review")}>
          Review it
        </a>
        {prose !== undefined && (
          <button type="button" onClick={() => go(store.add(newDraft({ prose })), "write")}>
            New draft from its prose
          </button>
        )}
      </div>
    </section>
  );
}

function ReadingOptions({
  options,
  onChange,
}: {
  options: Options;
  onChange: (change: Partial<Options>) => void;
}): JSX.Element {
  return (
    <section class="card stack">
      <h2>What the tables do not say</h2>
      <label class="field">
        <span>Opening money, or with recipes alone, of each item</span>
        <input
          placeholder="An amount, or gold=200, gems=5"
          value={options.start}
          onInput={(event) => onChange({ start: event.currentTarget.value })}
        />
      </label>
      <label class="check">
        <input
          type="checkbox"
          checked={options.unlimitedStock}
          onChange={(event) => onChange({ unlimitedStock: event.currentTarget.checked })}
        />
        Shops never run out
      </label>
      <label class="field">
        <span>Decimal mark</span>
        <select
          value={options.decimal}
          onChange={(event) =>
            onChange({ decimal: event.currentTarget.value as Options["decimal"] })
          }
        >
          <option value="">As the numbers show</option>
          <option value="point">Point: 1,200.50</option>
          <option value="comma">Comma: 1.200,50</option>
        </select>
      </label>
      <label class="field">
        <span>Markup, for worth.yml</span>
        <input
          inputMode="decimal"
          placeholder="2.1 buys at 210%"
          value={options.markup}
          onInput={(event) => onChange({ markup: event.currentTarget.value.trim() })}
        />
      </label>
    </section>
  );
}
