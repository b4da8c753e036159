import { useEffect, useMemo, useState } from "preact/hooks";

import { Lane } from "../engine/lane";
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

/** A worker that ends when the component goes. */
export function useLane(): Lane {
  const lane = useMemo(() => new Lane(), []);
  useEffect(() => () => lane.close(), []);
  return lane;
}
