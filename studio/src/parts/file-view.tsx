import type { ComponentChildren, JSX } from "preact";

import type { DraftFile } from "../drafts/draft";
import { sizeOf } from "../drafts/files";
import { count } from "../text";
import { Editor } from "./editor";

type Props = Omit<Parameters<typeof Editor>[0], "name" | "text"> & {
  files: DraftFile[];
  file: DraftFile;
  onPick: (name: string) => void;
  /** What can be done with the file. */
  children?: ComponentChildren;
};

/** One of some files, under a tab for each. */
export function FileView({ files, file, onPick, children, ...editor }: Props): JSX.Element {
  return (
    <div class="card flush">
      <div class="row spread file-bar">
        <div class="row file-tabs" role="group" aria-label="Files">
          {files.map(({ name }) => (
            <button key={name} aria-pressed={name === file.name} onClick={() => onPick(name)}>
              {name}
            </button>
          ))}
        </div>
        <div class="row">{children}</div>
      </div>
      {"text" in file ? (
        <Editor name={file.name} text={file.text} {...editor} />
      ) : (
        <p class="binary quiet">
          This is a workbook, or text that is not UTF-8, of{" "}
          {count(Math.round(sizeOf(file)), "byte")}. It is read as it is, and fixes can be applied
          to it, but it cannot be edited here.
        </p>
      )}
    </div>
  );
}
