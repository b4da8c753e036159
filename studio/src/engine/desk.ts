import type { Job, Response } from "./api";
import type { Lane } from "./lane";
import { Model } from "./model";
import { requestOf } from "./request";

/** A model that has been read, and the worker that answers quick questions about it. */
export class Desk {
  private constructor(
    readonly lane: Lane,
    readonly model: Model,
  ) {}

  static async open(lane: Lane): Promise<Desk> {
    return new Desk(lane, new Model(await lane.ask("describe", null)));
  }

  ask(job: Job): Promise<Response> {
    return this.lane.ask("respond", { request: requestOf(job) });
  }
}
