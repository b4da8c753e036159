// A worker holds one model, and answers requests about it in turn.

import { Files, initSync, Loaded, Verified } from "../../engine/engine";
import { bytesOf, fileOf } from "../drafts/files";
import type { Message, Request, Subject } from "./protocol";
import type { Problem } from "./reports";

const send = (message: Message): void => postMessage(message);
const text = JSON.stringify;

let subject: Subject | undefined;
let held: { model?: Loaded; verified?: Verified } | undefined;

function load(from: Subject): NonNullable<typeof held> {
  if ("evidence" in from) {
    const verified = new Verified(from.evidence, text(from.caps));
    return { verified, model: verified.model() };
  }
  const files = new Files();
  for (const file of from.files) files.add(file.name, bytesOf(file));
  return { model: new Loaded(files, text(from.options)) };
}

function answer(request: Request): unknown {
  initSync({ module: request.module });
  if (request.subject) {
    held?.model?.free();
    held?.verified?.free();
    [subject, held] = [request.subject, undefined];
  }
  if (!subject) throw new Error("there is no model");
  const { model, verified } = (held ??= load(subject));
  if (request.name === "verify") return verified && JSON.parse(verified.report());
  if (!model) throw new Error("there is no model");
  switch (request.name) {
    case "describe":
      return JSON.parse(model.describe());
    case "run": {
      const { job, caps, reviewed } = request.input;
      return { kind: job.kind, ...JSON.parse(model.run(text(job), text(caps), reviewed ?? "")) };
    }
    case "reprice": {
      const changed = model.repriced(text(request.input));
      return ("files" in subject ? subject.files : []).map((file) =>
        fileOf(file.name, changed.bytes(file.name) ?? bytesOf(file)),
      );
    }
    default:
      return JSON.parse(model[request.name](text(request.input)));
  }
}

Object.assign(self, { reportProgress: (json: string) => send({ progress: JSON.parse(json) }) });

addEventListener("message", ({ data: request }: MessageEvent<Request>) => {
  try {
    send({ id: request.id, output: answer(request) });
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
    send({ id: request.id, problem, isFatal });
  }
});
