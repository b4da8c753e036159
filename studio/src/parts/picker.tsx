import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

interface Props {
  onFiles: (files: File[]) => void;
  class?: string;
  children: ComponentChildren;
}

/** A button that asks for files. While it is shown, files may also be dropped anywhere on the page. */
export function Picker({ onFiles, class: kind = "", children }: Props): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listener = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      setOver(event.type === "dragover");
      if (event.type === "drop") onFiles([...event.dataTransfer.files]);
    };
    const events = ["dragover", "dragleave", "drop"] as const;
    // Before the editor, which would paste the file's text.
    events.forEach((name) => addEventListener(name, listener, true));
    return () => events.forEach((name) => removeEventListener(name, listener, true));
  }, [onFiles]);
  const picked = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    const files = [...(currentTarget.files ?? [])];
    currentTarget.value = "";
    if (files.length > 0) onFiles(files);
  };
  return (
    <>
      <button class={`${kind} ${isOver ? "over" : ""}`} onClick={() => input.current?.click()}>
        {children}
      </button>
      <input ref={input} type="file" multiple hidden onChange={picked} />
    </>
  );
}
