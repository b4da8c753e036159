import type { JSX } from "preact";

import type { Workbench } from "../drafts/workbench";
import type { Model } from "../engine/model";
import type { Caps, Job } from "../engine/protocol";
import { MAX_CAPS } from "../limits";

const JOBS: { job: Job; name: string; about: string }[] = [
  {
    job: { kind: "audit", target: "" },
    name: "Audit",
    about: "Finds the loops that pay, or proves that there are none.",
  },
  {
    job: { kind: "search", target: "", depth: 12, minGain: "", restore: false },
    name: "Search",
    about: "Tries every plan up to a length. It says nothing of longer ones.",
  },
  {
    job: { kind: "solve", solver: "astar" },
    name: "Solve",
    about: "Reaches the model’s goal at the least cost.",
  },
  {
    job: {
      kind: "simulate",
      target: "",
      runs: 1000,
      seed: 0,
      steps: 1000,
      until: "",
      policy: "random",
    },
    name: "Simulate",
    about: "Plays it many times, and sums up how the runs ended.",
  },
];

function Text({
  label,
  value,
  hint,
  list,
  onChange,
}: {
  label: string;
  value: string;
  hint?: string;
  list?: string;
  onChange: (value: string) => void;
}): JSX.Element {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        defaultValue={value}
        placeholder={hint}
        list={list}
        spellcheck={false}
        onInput={(event) => onChange(event.currentTarget.value.trim())}
      />
    </label>
  );
}

/** The browser keeps the form from being sent while a number is out of range. */
function Count({
  label,
  value,
  min = 1,
  max = Number.MAX_SAFE_INTEGER,
  onChange,
}: {
  label: string;
  value: number;
  min?: number;
  max?: number;
  onChange: (value: number) => void;
}): JSX.Element {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="number"
        required
        min={min}
        max={max}
        defaultValue={value}
        onInput={({ currentTarget }) =>
          currentTarget.validity.valid && onChange(currentTarget.valueAsNumber)
        }
      />
    </label>
  );
}

function Choice({
  label,
  value,
  options,
  onChange,
}: {
  label: string;
  value: string;
  options: [string, string][];
  onChange: (value: string) => void;
}): JSX.Element {
  return (
    <label class="field">
      <span>{label}</span>
      <select value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

function Settings({
  job,
  model,
  onChange,
}: {
  job: Job;
  model: Model;
  onChange: (job: Job) => void;
}): JSX.Element {
  if (job.kind === "solve") {
    const solvers: [string, string][] = [
      ["astar", "A*: least cost"],
      ["dijkstra", "Dijkstra: least cost"],
      ["bfs", "Breadth first: fewest steps"],
    ];
    return (
      <Choice
        label="Solver"
        value={job.solver}
        options={solvers}
        onChange={(solver) => onChange({ ...job, solver })}
      />
    );
  }
  const { currency, assets, policies = [] } = model.document;
  const ways = [...new Set(["random", ...policies.map((it) => it.name), "mcts"])];
  return (
    <>
      <Text
        label={job.kind === "simulate" ? "Balance to chart" : "What is gained"}
        value={job.target}
        list="assets"
        hint={currency ?? (job.kind === "audit" ? "every asset" : "an asset")}
        onChange={(target) => onChange({ ...job, target })}
      />
      <datalist id="assets">
        {assets.slice(0, 2000).map((it) => (
          <option key={it.name} value={it.name} />
        ))}
      </datalist>
      {job.kind === "audit" && (
        <label class="check">
          <input
            type="checkbox"
            checked={job.closed}
            onChange={(event) => onChange({ ...job, closed: event.currentTarget.checked })}
          />
          The start is all there is
        </label>
      )}
      {job.kind === "search" && (
        <>
          <div class="fields">
            <Count
              label="Most steps"
              value={job.depth}
              onChange={(depth) => onChange({ ...job, depth })}
            />
            <Text
              label="Gain to look for"
              value={job.minGain}
              hint="the highest"
              onChange={(minGain) => onChange({ ...job, minGain })}
            />
          </div>
          <label class="check">
            <input
              type="checkbox"
              checked={job.restore}
              onChange={(event) => onChange({ ...job, restore: event.currentTarget.checked })}
            />
            All else must end as it began
          </label>
        </>
      )}
      {job.kind === "simulate" && (
        <>
          <Text
            label="Play until"
            value={job.until}
            hint="such as gold >= 500"
            onChange={(until) => onChange({ ...job, until })}
          />
          <div class="fields">
            <Choice
              label="Policy"
              value={job.policy}
              options={ways.map((it) => [it, it])}
              onChange={(policy) => onChange({ ...job, policy })}
            />
            <Count
              label="Most steps"
              value={job.steps}
              onChange={(steps) => onChange({ ...job, steps })}
            />
            <Count label="Runs" value={job.runs} onChange={(runs) => onChange({ ...job, runs })} />
            <Count
              label="Seed"
              min={0}
              value={job.seed}
              onChange={(seed) => onChange({ ...job, seed })}
            />
          </div>
        </>
      )}
    </>
  );
}

export function JobForm({ bench, model }: { bench: Workbench; model: Model }): JSX.Element {
  const [job, caps] = [bench.job.value, bench.caps.value];
  const chosen = JOBS.find((it) => it.job.kind === job.kind);
  const cap = (label: string, name: keyof Caps): JSX.Element => (
    <Count
      label={label}
      value={caps[name]}
      max={MAX_CAPS[name]}
      onChange={(value) => (bench.caps.value = { ...caps, [name]: value })}
    />
  );
  return (
    <form
      class="card stack job"
      aria-label="Job"
      onSubmit={(event) => (event.preventDefault(), bench.start())}
    >
      <div class="segments" role="radiogroup" aria-label="Kind of job">
        {JOBS.map((it) => (
          <label key={it.name}>
            <input
              type="radio"
              name="job"
              checked={it === chosen}
              onChange={() => (bench.job.value = it.job)}
            />
            {it.name}
          </label>
        ))}
      </div>
      <p class="quiet">{chosen?.about}</p>
      <Settings
        key={job.kind}
        job={job}
        model={model}
        onChange={(changed) => (bench.job.value = changed)}
      />
      <button class="primary">
        Run the{" "}
        {job.kind === "solve" ? "solver" : job.kind === "simulate" ? "simulation" : job.kind}
      </button>
      <fieldset>
        <legend>Caps</legend>
        <div class="fields">
          {cap("Seconds", "seconds")}
          {cap("Memory, MiB", "megabytes")}
        </div>
        {cap("States", "states")}
      </fieldset>
    </form>
  );
}
