// The studio's server, which a static host is not.

import { Failure, type Problem } from "./problem";

export interface Status {
  model: string | null;
  unavailable: Problem | null;
}

export async function status(): Promise<Status> {
  const json: Partial<Status> | null = await fetch("api/status")
    .then((response) => response.json())
    .catch(() => null);
  if (json?.model || json?.unavailable)
    return { model: json.model ?? null, unavailable: json.unavailable ?? null };
  return {
    model: null,
    unavailable: { code: "no-server", message: "this copy of the studio has no server behind it" },
  };
}

/** The text of a rulebook. */
export async function interpret(prose: string, signal: AbortSignal): Promise<string> {
  const request = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ prose }),
    signal,
  };
  const json: { rulebook?: string; error?: Problem } | null = await fetch("api/interpret", request)
    .then((response) => response.json())
    .catch(() => null);
  if (typeof json?.rulebook === "string") return json.rulebook;
  throw new Failure(
    json?.error ?? {
      code: "no-server",
      message: "the studio's server did not answer",
      help: "is `multiagent studio` still running?",
    },
  );
}
