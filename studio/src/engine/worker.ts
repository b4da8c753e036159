// A worker holds one model, and answers requests about it in turn.

import { Engine, initSync } from "../../engine/engine";
import { encoded } from "../drafts/files";
import type { Problem } from "../problem";
import type { Message, Opening, Question } from "./protocol";
import { readingOf, requestOf, SPELLING } from "./request";

const send = (message: Message): void => postMessage(message);
const text = JSON.stringify;

let opening: Opening;
/** `verified` is the page of the evidence that the model is from. */
let held: { engine: Engine; verified?: string } | undefined;

function load({ module, subject }: Opening): NonNullable<typeof held> {
  initSync({ module });
  const engine = new Engine(text(SPELLING));
  if ("evidence" in subject) {
    const verify = encoded({ name: "evidence.json", text: subject.evidence });
    return { engine, verified: engine.verify(text(requestOf({ verify }))) };
  }
  engine.read(text(subject.files.map(encoded)), text(readingOf(subject.options)));
  return { engine };
}

function answer({ name, input }: Question): string | undefined {
  const { engine, verified } = (held ??= load(opening));
  if (name === "respond") return engine.respond(text(input.request), input.reviewed);
  return name === "verify" ? verified : engine.describe();
}

Object.assign(self, { reportProgress: (json: string) => send({ progress: JSON.parse(json) }) });

addEventListener("message", ({ data }: MessageEvent<Opening | Question>) => {
  if ("subject" in data) return void (opening = data);
  try {
    send({ output: JSON.parse(answer(data) ?? "null") });
  } catch (thrown) {
    // The library throws the JSON of an error. Anything else may have left its memory unsound.
    const isFatal = typeof thrown !== "string";
    const problem: Problem = isFatal
      ? {
          code: "internal",
          message: `the engine failed, so there is no result (${String(thrown)})`,
          help: "it may have run out of memory; the command line can use more",
        }
      : JSON.parse(thrown);
    send({ problem, isFatal });
  }
});
