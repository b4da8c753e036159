// Drafts in local storage. One that cannot be saved stays in memory, and one that cannot be read
// stays where it is. Neither goes unsaid.

import { signal } from "@preact/signals";

import { problemOf, type Problem } from "../problem";
import { type Draft, parseDraft } from "./draft";

const PREFIX = "multiagent.draft.";

export type Entry = { id: string } & ({ draft: Draft } | { problem: Problem; raw: string });

/** The drafts whose last change is not in storage, and why. */
export const unsaved = signal(new Map<string, { draft: Draft; cause: string }>());
/** Counts changes, in this tab and in others. */
export const changes = signal(0);

function stored(id: string): string | null {
  try {
    return localStorage.getItem(PREFIX + id);
  } catch {
    return null;
  }
}

export function load(id: string): Entry | undefined {
  const kept = unsaved.peek().get(id);
  if (kept) return { id, draft: kept.draft };
  const raw = stored(id);
  if (raw === null) return undefined;
  try {
    return { id, draft: parseDraft(raw) };
  } catch (thrown) {
    return { id, problem: problemOf(thrown), raw };
  }
}

/** Every draft, the latest first. */
export function list(): Entry[] {
  const ids = new Set(unsaved.peek().keys());
  try {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(PREFIX)) ids.add(key.slice(PREFIX.length));
    }
  } catch {
    // The first save will say that there is no storage.
  }
  const time = (entry: Entry): number => ("draft" in entry ? entry.draft.saved : Infinity);
  return [...ids].flatMap((id) => load(id) ?? []).sort((a, b) => time(b) - time(a));
}

export function save(id: string, draft: Draft): void {
  const failed = new Map(unsaved.peek());
  try {
    localStorage.setItem(PREFIX + id, JSON.stringify(draft));
    failed.delete(id);
  } catch (thrown) {
    const isFull = thrown instanceof DOMException && thrown.name === "QuotaExceededError";
    failed.set(id, { draft, cause: isFull ? "is full" : "is not available" });
  }
  unsaved.value = failed;
  changes.value++;
}

/** Saves a draft under a new id, so that it overwrites none. */
export function add(draft: Draft): string {
  const id = Array.from(crypto.getRandomValues(new Uint32Array(2)), (it) => it.toString(36)).join(
    "",
  );
  save(id, draft);
  return id;
}

export function remove(id: string): void {
  if (stored(id) !== null) localStorage.removeItem(PREFIX + id);
  unsaved.value = new Map([...unsaved.peek()].filter(([other]) => other !== id));
  // There may be room for the others now.
  for (const [other, { draft }] of unsaved.peek()) save(other, draft);
  changes.value++;
}

/** Calls back when another tab has changed a draft. */
export function watch(id: string, changed: () => void): () => void {
  const listener = (event: StorageEvent): void => {
    if (event.key === PREFIX + id || event.key === null) changed();
  };
  addEventListener("storage", listener);
  return () => removeEventListener("storage", listener);
}

addEventListener("storage", () => changes.value++);
addEventListener("beforeunload", (event) => {
  if (unsaved.peek().size > 0) event.preventDefault();
});
