import type { JSX } from "preact";

import type { Desk } from "../engine/desk";
import type { Step } from "../engine/reports";
import { useAnswer } from "../parts/answer";
import { Changes } from "../parts/goods";
import { useSome } from "../parts/lists";
import { ProblemNotice } from "../parts/notice";
import { major, title } from "../wording";
import { Graph } from "./graph";

interface Props {
  desk: Desk;
  steps: Step[];
  target?: string;
  isLoop?: boolean;
}

/** A plan as a whole: lit in the economy's graph, and what each of its rates comes to. */
export function Totals({ desk, steps, target, isLoop }: Props): JSX.Element {
  const { value, problem } = useAnswer(() => desk.ask("totals", steps), [desk, steps]);
  const [rows, more] = useSome(value ?? [], 12, "rate");
  if (problem) return <ProblemNotice problem={problem} />;
  return (
    <>
      {value && <Graph model={desk.model} lit={value} target={target} isLoop={isLoop} />}
      <table class="totals" aria-label={isLoop ? "One pass" : "The plan in all"}>
        <thead class="unseen">
          <tr>
            <th>Times</th>
            <th>Rate</th>
            <th>In all</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ exchange, goods }, at) => (
            <tr key={at}>
              <td class="number quiet">{major(exchange.units)}&nbsp;×</td>
              <th scope="row">{title(exchange)}</th>
              <td>
                <Changes model={desk.model} goods={goods} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </>
  );
}
