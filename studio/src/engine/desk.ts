import type { Job, Response } from "./api";
import type { Lane } from "./lane";
import { Model } from "./model";
import type { Subject } from "./protocol";
import { requestOf } from "./request";

/** A model that has been read, and the worker that answers quick questions about it. */
export class Desk {
  private constructor(
    readonly lane: Lane,
    readonly subject: Subject,
    readonly model: Model,
  ) {}

  static async open(lane: Lane, subject: Subject): Promise<Desk> {
    return new Desk(lane, subject, new Model(await lane.ask(subject, "describe", null)));
  }

  ask(job: Job): Promise<Response> {
    return this.lane.ask(this.subject, "respond", { request: requestOf(job) });
  }
}
