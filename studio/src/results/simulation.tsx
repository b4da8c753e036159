import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";

import type { Charts, Distribution, SimulateReport } from "../engine/reports";
import { Scroller, useSome } from "../parts/lists";
import { count, rough } from "../wording";
import { Banner } from "./banner";
import { Chart } from "./chart";

const BARS = 30;
const COLUMNS = {
  mean: "Mean",
  min: "Least",
  p10: "10%",
  median: "Median",
  p90: "90%",
  max: "Most",
} as const;

const plain = (slot: string): string => slot.replace(/^player\./, "");

/** Bars that each span the same number of possible values. */
function histogram(counts: Charts["counts"]): { x: number[]; series: number[][] } {
  const [low, high] = [counts[0]?.[0] ?? 0, counts.at(-1)?.[0] ?? 0];
  const gaps = counts.slice(1).map(([value], at) => value - (counts[at]?.[0] ?? 0));
  const grain = gaps.length > 0 ? Math.min(...gaps) : 1;
  const width = grain * Math.max(1, Math.ceil((high - low) / grain / BARS));
  const bar = (value: number): number => Math.floor((value - low) / width + 1e-9) || 0;
  const runs = Array.from({ length: bar(high) + 1 }, () => 0);
  for (const [value, times] of counts) runs[bar(value)] = (runs[bar(value)] ?? 0) + times;
  return { x: runs.map((_, at) => low + at * width + (width - grain) / 2), series: [runs] };
}

interface Props {
  report: SimulateReport;
  charts: Charts | null;
  cautions: ComponentChildren;
}

export function SimulationResult({ report, charts, cautions }: Props): JSX.Element {
  const { runs, unfinished, until, balances, steps } = report;
  const [name, lead] = charts
    ? [plain(charts.slot), balances[charts.slot]]
    : ["the count of steps", steps];
  const rows: [string, Distribution][] = [["Steps", steps], ...Object.entries(balances)];
  const [shown, more] = useSome(rows, 12, "balance");
  const plots = useMemo(() => {
    if (!charts || charts.paths.length === 0) return null;
    const x = Array.from(
      { length: Math.max(...charts.paths.map((it) => it.length)) },
      (_, at) => at * charts.stride,
    );
    return { bars: histogram(charts.counts), lines: { x, series: charts.paths } };
  }, [charts]);
  if (runs === 0)
    return (
      <>
        <Banner tone="undecided" eyebrow="0 runs" title="No run was played to its end" />
        {cautions}
      </>
    );
  return (
    <>
      <Banner
        tone={report.stop || unfinished > 0 ? "undecided" : "plain"}
        eyebrow={count(runs, "run")}
        title={
          typeof lead?.mean === "number"
            ? `On average, ${name} ends at ${rough(lead.mean)}`
            : `The mean of ${name} is too large to show`
        }
      >
        {lead?.confidence &&
          `The true mean is between ${rough(lead.confidence[0])} and ${rough(lead.confidence[1])}, with 95% confidence. `}
        {unfinished > 0
          ? `${count(unfinished, "run")} did not ${until ? `reach ${until}` : "finish"}, and each counts as it stood.`
          : until && `Every run reached ${until}.`}
      </Banner>
      {cautions}
      {plots && (
        <section class="card halves" aria-label="Charts">
          <Chart
            kind="bars"
            {...plots.bars}
            caption={`How many runs ended with each amount of ${name}.`}
          />
          <Chart
            kind="lines"
            {...plots.lines}
            caption={`The balance of ${name}, step by step, in the first ${count(plots.lines.series.length, "run")}.`}
          />
        </section>
      )}
      <section class="card">
        <h2>How the runs ended</h2>
        <Scroller label="Closing balances">
          <table>
            <thead>
              <tr>
                <th>Balance</th>
                {Object.values(COLUMNS).map((it) => (
                  <th key={it} class="number">
                    {it}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.map(([slot, it]) => (
                <tr key={slot}>
                  <th scope="row" class="whole">
                    {plain(slot)}
                  </th>
                  {(Object.keys(COLUMNS) as (keyof typeof COLUMNS)[]).map((column) => (
                    <td key={column} class="number">
                      {rough(it[column])}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </Scroller>
        {more}
      </section>
    </>
  );
}
