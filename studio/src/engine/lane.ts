// The page's side of a worker.

import url from "../../engine/engine_bg.wasm?url";
import { PATIENCE_SECONDS } from "../limits";
import { Failure, type Problem } from "../problem";
import type { Message, Operations, Progress, Subject } from "./protocol";

let compiled: Promise<WebAssembly.Module> | undefined;

/** It is compiled once, from bytes, since a static host may send any content type. */
function engine(): Promise<WebAssembly.Module> {
  compiled ??= fetch(url)
    .then((response) => response.arrayBuffer())
    .then((bytes) => WebAssembly.compile(bytes))
    .catch((cause: unknown) => {
      compiled = undefined;
      throw new Failure({
        code: "no-engine",
        message: `the engine could not be loaded (${String(cause)})`,
      });
    });
  return compiled;
}

const CANCELLED: Problem = { code: "cancelled", message: "it was cancelled" };

interface Waiting {
  resolve: (output: never) => void;
  reject: (failure: Failure) => void;
  timer: number;
}

/** A worker that is started when it is needed, and can be thrown away at any moment. */
export class Lane {
  #worker?: Worker;
  #subject?: Subject;
  #requests = 0;
  readonly #waiting = new Map<number, Waiting>();

  constructor(readonly onProgress?: (progress: Progress) => void) {}

  get isBusy(): boolean {
    return this.#waiting.size > 0;
  }

  /** `seconds` is the time that the engine itself keeps to. Reading a model is not in it. */
  ask<Name extends keyof Operations>(
    subject: Subject,
    name: Name,
    input: Operations[Name][0],
    seconds = 0,
  ): Promise<Operations[Name][1]> {
    return new Promise((resolve, reject) => {
      const id = ++this.#requests;
      const late = {
        code: "timed-out",
        message: "the engine did not answer in time",
        help: "the command line takes larger models",
      };
      const timer = window.setTimeout(() => this.close(late), (seconds + PATIENCE_SECONDS) * 1000);
      this.#waiting.set(id, { resolve, reject, timer });
      engine().then(
        (module) => {
          if (!this.#waiting.has(id)) return;
          const isNew = subject !== this.#subject;
          this.#subject = subject;
          (this.#worker ??= this.#start()).postMessage({
            id,
            name,
            input,
            module,
            subject: isNew ? subject : undefined,
          });
        },
        (failure: Failure) => this.close(failure.problem),
      );
    });
  }

  /** Ends the worker, and fails whatever was asked of it. */
  close(problem: Problem = CANCELLED): void {
    this.#worker?.terminate();
    this.#worker = this.#subject = undefined;
    for (const id of [...this.#waiting.keys()]) this.#take(id)?.reject(new Failure(problem));
  }

  #take(id: number): Waiting | undefined {
    const waiting = this.#waiting.get(id);
    clearTimeout(waiting?.timer);
    this.#waiting.delete(id);
    return waiting;
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onerror = () =>
      this.close({ code: "no-engine", message: "the engine could not be started" });
    worker.onmessage = ({ data }: MessageEvent<Message>) => {
      if (worker !== this.#worker) return;
      if ("progress" in data) this.onProgress?.(data.progress);
      else if ("output" in data) this.#take(data.id)?.resolve(data.output as never);
      else if (data.isFatal) this.close(data.problem);
      else this.#take(data.id)?.reject(new Failure(data.problem));
    };
    return worker;
  }
}
