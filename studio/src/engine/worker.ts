// A worker holds one model, and answers requests about it in turn.

import { Engine, initSync } from "../../engine/engine";
import { encoded } from "../drafts/files";
import type { Problem } from "../problem";
import type { Message, Question, Subject } from "./protocol";
import { readingOf, requestOf, SPELLING } from "./request";

const send = (message: Message): void => postMessage(message);
const text = JSON.stringify;

let subject: Subject | undefined;
/** `verified` is the page of the evidence that the model is from. */
let held: { engine: Engine; verified?: string } | undefined;

function load(from: Subject): NonNullable<typeof held> {
  const engine = new Engine(text(SPELLING));
  if ("evidence" in from) {
    const verify = encoded({ name: "evidence.json", text: from.evidence });
    return { engine, verified: engine.verify(text(requestOf({ verify }))) };
  }
  engine.read(text(from.files.map(encoded)), text(readingOf(from.options)));
  return { engine };
}

function answer(question: Question): string | undefined {
  initSync({ module: question.module });
  if (question.subject) {
    held?.engine.free();
    [subject, held] = [question.subject, undefined];
  }
  if (!subject) throw new Error("there is no model");
  const { engine, verified } = (held ??= load(subject));
  if (question.name !== "respond") return question.name === "verify" ? verified : engine.describe();
  return engine.respond(text(question.input.request), question.input.reviewed);
}

Object.assign(self, { reportProgress: (json: string) => send({ progress: JSON.parse(json) }) });

addEventListener("message", ({ data: question }: MessageEvent<Question>) => {
  try {
    send({ id: question.id, output: JSON.parse(answer(question) ?? "null") });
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
    send({ id: question.id, problem, isFatal });
  }
});
