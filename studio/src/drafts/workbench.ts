// An open draft: its edits, its model, and its runs.

import { batch, computed, signal } from "@preact/signals";

import type { Exchange, Offer, Request, Response } from "../engine/api";
import { Desk } from "../engine/desk";
import { Lane } from "../engine/lane";
import type { Progress } from "../engine/protocol";
import { type JobKind, JOBS, requestFor } from "../jobs";
import type { Values } from "../parts/controls";
import { type Problem, problemOf } from "../problem";
import { interpret } from "../server";
import type { Content, Draft } from "./draft";
import { decoded, withFiles } from "./files";
import * as store from "./store";

/** Milliseconds without a keystroke before the model is read again. */
const TYPING = 250;

export type Reading =
  | { state: "empty" | "reading" }
  | { state: "failed"; problem: Problem }
  | { state: "read"; desk: Desk };

export type Run =
  | { state: "idle" | "cancelled" | "stale" }
  | { state: "running"; request: Request; started: number; progress?: Progress }
  | { state: "failed"; problem: Problem }
  | {
      state: "done";
      id: number;
      request: Request;
      response: Response;
      desk: Desk;
      seconds: number;
    };

export class Workbench {
  readonly draft;
  readonly reading = signal<Reading>({ state: "empty" });
  readonly run = signal<Run>({ state: "idle" });
  readonly kind = signal<JobKind>(JOBS[0]);
  /** What is in the controls of each job, by its name, and in the `common` ones. */
  readonly settings = signal<Record<string, Values | undefined>>(
    Object.fromEntries(JOBS.map((kind) => [kind.name, kind.initial])),
  );
  /** The seed of the draws, and the moves that were made by hand. */
  readonly seed = signal(0);
  readonly moves = signal<Exchange[]>([]);
  /** The changes that the studio has made since the user's last own, and what was before each. */
  readonly undoable = signal<{ label: string; before: Content }[]>([]);
  readonly histories = new Map<string, { text: string; state: unknown }>();
  /** The request to the language model, or why the last one failed. */
  readonly asking = signal<{ request?: AbortController; problem?: Problem }>({});
  readonly desk = computed(() =>
    this.reading.value.state === "read" ? this.reading.value.desk : null,
  );
  readonly isReviewed = computed(
    () => this.desk.value?.model.version === this.draft.value.reviewed,
  );

  #reader?: Lane;
  readonly #unwatch: () => void;
  #runner?: Lane;
  #runs = 0;
  /** Counts the edits and the reviews, each of which outdates every result. */
  #revision = 0;
  #read: Promise<void> = Promise.resolve();
  #readings = 0;

  constructor(
    readonly id: string,
    draft: Draft,
  ) {
    this.draft = signal(draft);
    this.#reread(0);
    this.#unwatch = store.watch(id, () => this.#follow());
  }

  close(): void {
    this.#unwatch();
    this.asking.value.request?.abort();
    this.#readings++;
    this.#reader?.close();
    this.cancel();
  }

  rename(name: string): void {
    this.#save({ name });
  }

  /** Any edit ends the review. With a label, it can be undone. */
  edit(change: Partial<Content>, label?: string): void {
    batch(() => {
      this.undoable.value = label
        ? [...this.undoable.value, { label, before: this.draft.value }]
        : [];
      this.#save({ ...change, reviewed: null });
      this.#reread(label ? 0 : TYPING);
    });
  }

  undo(): void {
    const changes = this.undoable.value;
    const before = changes.at(-1)?.before;
    if (before) this.edit({ prose: before.prose, files: before.files, options: before.options });
    this.undoable.value = changes.slice(0, -1);
  }

  review(isReviewed: boolean): void {
    this.undoable.value = [];
    this.#save({ reviewed: (isReviewed && this.desk.value?.model.version) || null });
    this.#outdate();
  }

  /** Has the prose interpreted, and says whether a rulebook has taken its place. */
  async interpret(): Promise<boolean> {
    const [request, revision] = [new AbortController(), this.#revision];
    this.asking.value = { request };
    const answer = await interpret(this.draft.value.prose, request.signal).catch(problemOf);
    if (this.asking.value.request !== request) return false;
    this.asking.value = {
      problem: typeof answer === "string" || request.signal.aborted ? undefined : answer,
    };
    if (typeof answer !== "string" || revision !== this.#revision) return false;
    if (this.draft.value.name === "Untitled")
      this.rename(String(JSON.parse(answer).name).slice(0, 200));
    const caution =
      "A language model drafted this rulebook. It may have misread or left out any rule.";
    this.edit({ prose: "", files: [{ name: "rulebook.json", text: answer }] }, caution);
    return true;
  }

  set(group: string, change: Values): void {
    const all = this.settings.value;
    this.settings.value = { ...all, [group]: { ...all[group], ...change } };
  }

  /** Runs what the form asks for, or another request. It gives the response, if that is shown. */
  async start(request = this.#request()): Promise<Response | undefined> {
    this.#runner?.close();
    const [id, started] = [++this.#runs, performance.now()];
    const show = (run: Run): undefined => {
      if (id === this.#runs) this.run.value = run;
    };
    show({ state: "running", request, started });
    const revision = this.#revision;
    await this.#read;
    const desk = this.desk.value;
    if (!desk || id !== this.#runs) return show({ state: "idle" });
    const lane = new Lane(desk.lane.subject, (progress) =>
      show({ state: "running", request, started, progress }),
    );
    this.#runner = lane;
    try {
      const input = { request, reviewed: this.draft.value.reviewed };
      const response = await lane.ask("respond", input, request.limits.seconds);
      if (revision !== this.#revision || desk !== this.desk.value) return show({ state: "stale" });
      const seconds = (performance.now() - started) / 1000;
      show({ state: "done", id, request, response, desk, seconds });
      return response;
    } catch (thrown) {
      show({ state: "failed", problem: problemOf(thrown) });
    } finally {
      lane.close();
    }
  }

  cancel(): void {
    this.#runs++;
    this.#runner?.close();
    this.run.value = { state: "cancelled" };
  }

  /** Changes some numbers in the files, and runs again. */
  async mend(fixes: Offer[], label: string): Promise<void> {
    const [run, revision] = [this.run.value, this.#revision];
    if (run.state !== "done") return;
    try {
      const { files } = await run.desk.ask({
        reprice: fixes.flatMap((it) => it.revisions),
      });
      if (revision !== this.#revision) return;
      this.edit({ files: withFiles(this.draft.value.files, files.map(decoded)) }, label);
      await this.start(run.request);
    } catch (thrown) {
      if (revision === this.#revision)
        this.run.value = { state: "failed", problem: problemOf(thrown) };
    }
  }

  #request(): Request {
    const [kind, settings] = [this.kind.value, this.settings.value];
    return requestFor(kind, settings[kind.name] ?? {}, settings.common ?? {});
  }

  #save(change: Partial<Draft>): void {
    this.draft.value = { ...this.draft.value, ...change, saved: Date.now() };
    store.save(this.id, this.draft.value);
  }

  /** Takes over what another tab has saved, so that neither overwrites the other. */
  #follow(): void {
    const entry = store.load(this.id);
    // It was deleted there, and is still being worked on here.
    if (!entry) return store.save(this.id, this.draft.value);
    if (!("draft" in entry)) return;
    const substance = ({ files, options, prose, reviewed }: Draft): string =>
      JSON.stringify([files, options, prose, reviewed]);
    const isSame = substance(entry.draft) === substance(this.draft.value);
    this.draft.value = entry.draft;
    if (isSame) return;
    this.undoable.value = [];
    this.#reread(TYPING);
  }

  #outdate(): void {
    this.#revision++;
    if (this.run.value.state !== "running") this.run.value = { state: "idle" };
  }

  #reread(delay: number): void {
    this.#outdate();
    const [{ files, options }, turn] = [this.draft.value, ++this.#readings];
    this.#reader?.close();
    this.moves.value = [];
    this.reading.value = { state: files.length > 0 ? "reading" : "empty" };
    if (files.length === 0) return;
    this.#read = (async () => {
      await new Promise((resolve) => setTimeout(resolve, delay));
      if (turn !== this.#readings) return;
      this.#reader = new Lane({ files, options });
      const reading = await Desk.open(this.#reader).then(
        (desk): Reading => ({ state: "read", desk }),
        (thrown): Reading => ({ state: "failed", problem: problemOf(thrown) }),
      );
      if (turn === this.#readings) this.reading.value = reading;
    })();
  }
}
