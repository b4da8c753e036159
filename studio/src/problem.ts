/** An error, as the engine and the server write it. */
export interface Problem {
  code: string;
  message: string;
  help?: string | null;
  file?: string | null;
  line?: number | null;
  column?: number | null;
  /** Further errors in the same files. */
  others?: Problem[];
}

/** A problem, to be thrown. */
export class Failure extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

export function problemOf(thrown: unknown): Problem {
  return thrown instanceof Failure ? thrown.problem : { code: "internal", message: String(thrown) };
}

/** A problem, and those that came with it. */
export function allOf(problem?: Problem): Problem[] {
  return problem ? [problem, ...(problem.others ?? [])] : [];
}
