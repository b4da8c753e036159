// What files that the user brings turn out to be.

import { DRAFT_BYTES, EVIDENCE_BYTES } from "../limits";
import { Failure } from "../problem";
import { type Content, contentOf, type DraftFile, parseDraft } from "./draft";
import { fileOf, sizeOf, textOf } from "./files";

export const BACKUP = ".draft.json";

function refuse(file: string, message: string, help?: string): never {
  throw new Failure({ code: "bad-file", file, message, help });
}

async function read(picked: File[], most: number): Promise<DraftFile[]> {
  const [files, names] = [[] as DraftFile[], new Set<string>()];
  let size = 0;
  // A review is of the command line's files, and nothing that is brought here marks itself reviewed.
  for (const file of picked.filter((it) => !it.name.endsWith(".review"))) {
    if ((size += file.size) > most)
      refuse(
        file.name,
        `the studio takes at most ${most >> 20} MiB`,
        "the command line takes more",
      );
    if (names.has(file.name)) refuse(file.name, "two files have this name");
    names.add(file.name);
    const bytes = await file
      .arrayBuffer()
      .catch(() => refuse(file.name, "this cannot be read as a file"));
    files.push(fileOf(file.name, new Uint8Array(bytes)));
  }
  return files.length > 0 ? files : refuse(picked[0]?.name ?? "", "there is no model in this");
}

/** More files for a draft. */
export function modelFiles(picked: File[], present: DraftFile[]): Promise<DraftFile[]> {
  const twin = picked.find((file) => present.some((it) => it.name === file.name));
  if (twin && !confirm(`Replace ${twin.name}, and any other file that has the name of a new one?`))
    return Promise.resolve([]);
  return read(picked, DRAFT_BYTES - present.reduce((sum, file) => sum + sizeOf(file), 0));
}

/** Evidence, or the content of a new draft. */
export async function intake(picked: File[]): Promise<{ evidence: string } | Partial<Content>> {
  const isJson = picked.length === 1 && /\.json$/i.test(picked[0]?.name ?? "");
  const files = await read(picked, isJson ? EVIDENCE_BYTES : DRAFT_BYTES);
  const [first] = files;
  const name = first?.name.replace(/\.[^.]*$/, "");
  if (!first || files.length > 1) return { name, files };
  if (/\.(txt|md)$/i.test(first.name)) return { name, prose: textOf(first) };
  if (isJson) {
    const text = textOf(first);
    if (/^\s*\{[^{]*"digest"\s*:/.test(text.slice(0, 4096)) || /^\s*\{\s*"claim"/.test(text))
      return { evidence: text };
    if (/\.draft\b[^.]*\.json$/.test(first.name) && !/"actions"\s*:/.test(text))
      return contentOf(parseDraft(text));
    if (sizeOf(first) > DRAFT_BYTES)
      refuse(first.name, `the studio takes at most ${DRAFT_BYTES >> 20} MiB`);
  }
  return { name, files };
}
