import { useEffect, useMemo, useState } from "preact/hooks";

import { Lane } from "../engine/lane";
import type { Subject } from "../engine/protocol";
import { problemOf, type Problem } from "../problem";

export interface Answer<T> {
  value?: T;
  problem?: Problem;
  /** Whether it is still the answer to the question before. */
  isOld: boolean;
}

/** The answer to a question that is asked again whenever what it rests on changes. */
export function useAnswer<T>(ask: () => Promise<T>, inputs: unknown[]): Answer<T> {
  const [answer, setAnswer] = useState<{ inputs: unknown[]; value?: T; problem?: Problem }>();
  useEffect(() => {
    let isWanted = true;
    ask().then(
      (value) => isWanted && setAnswer({ inputs, value }),
      (thrown: unknown) => isWanted && setAnswer({ inputs, problem: problemOf(thrown) }),
    );
    return () => {
      isWanted = false;
    };
  }, inputs);
  return { ...answer, isOld: !answer || inputs.some((input, at) => input !== answer.inputs[at]) };
}

/** A worker that ends when the component goes, or what its subject rests on changes. */
export function useLane(subject: Subject, inputs: unknown[]): Lane {
  const lane = useMemo(() => new Lane(subject), inputs);
  useEffect(() => () => lane.close(), [lane]);
  return lane;
}
