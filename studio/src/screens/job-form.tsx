import type { JSX } from "preact";

import type { Workbench } from "../drafts/workbench";
import type { Model } from "../engine/model";
import { COMMON, JOBS } from "../jobs";
import { type Controls, Form } from "../parts/controls";

/** Assets that are offered as targets. */
const OFFERED = 2000;

export function JobForm({ bench, model }: { bench: Workbench; model: Model }): JSX.Element {
  const kind = bench.kind.value;
  const form = (controls: Controls | undefined, group: string): JSX.Element | undefined => {
    const values = bench.settings.value[group] ?? {};
    return (
      controls && (
        <Form
          key={group}
          controls={controls}
          values={values}
          onChange={(change) => bench.set(group, change)}
        />
      )
    );
  };
  const { assets, policies = [] } = model.document;
  const lists = {
    assets: assets.slice(0, OFFERED).map((it) => it.name),
    policies: [...new Set(["random", ...policies.map((it) => it.name), "mcts"])],
  };
  return (
    <form
      class="card stack job"
      aria-label="Job"
      onSubmit={(event) => (event.preventDefault(), bench.start())}
    >
      <select
        aria-label="Kind of job"
        value={kind.name}
        onChange={(event) => (bench.kind.value = JOBS[event.currentTarget.selectedIndex] ?? kind)}
      >
        {JOBS.map((it) => (
          <option key={it.name}>{it.name}</option>
        ))}
      </select>
      <p class="quiet">{kind.about}</p>
      {form(kind.plain, kind.name)}
      <button class="primary">{kind.start}</button>
      {/* The browser cannot point to a bad value that is folded away. */}
      <details onInvalidCapture={(event) => (event.currentTarget.open = true)}>
        <summary>More options</summary>
        {form(kind.rare, kind.name)}
        {form(COMMON, "common")}
      </details>
      {Object.entries(lists).map(([id, names]) => (
        <datalist key={id} id={id}>
          {names.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      ))}
    </form>
  );
}
