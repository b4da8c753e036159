import type { Problem } from "./engine/reports";

/** A problem, to be thrown. */
export class Failure extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

export function problemOf(thrown: unknown): Problem {
  return thrown instanceof Failure ? thrown.problem : { code: "internal", message: String(thrown) };
}
