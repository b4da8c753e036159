import type { Lane } from "./lane";
import { Model } from "./model";
import type { Operations, Subject } from "./protocol";

/** A model that has been read, and the worker that answers quick questions about it. */
export class Desk {
  private constructor(
    readonly lane: Lane,
    readonly subject: Subject,
    readonly model: Model,
  ) {}

  static async open(lane: Lane, subject: Subject): Promise<Desk> {
    const { check, document } = await lane.ask(subject, "describe", null);
    return new Desk(lane, subject, new Model(check, document));
  }

  ask<Name extends keyof Operations>(name: Name, input: Operations[Name][0]): Promise<Operations[Name][1]> {
    return this.lane.ask(this.subject, name, input);
  }
}
