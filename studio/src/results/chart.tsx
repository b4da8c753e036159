import "uplot/dist/uPlot.min.css";

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import uPlot from "uplot";

import { useWidth } from "../parts/width";

const scheme = matchMedia("(prefers-color-scheme: dark)");
const isDark = signal(scheme.matches);
scheme.addEventListener("change", () => (isDark.value = scheme.matches));

const WHOLE = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e12, 1e15].flatMap((it) => [
  it,
  2 * it,
  5 * it,
]);

interface Props {
  caption: string;
  x: number[];
  series: number[][];
  kind: "line" | "lines" | "bars";
  /** The position in `x` to mark. */
  marked?: number;
}

/** Only the drawing is in floats. What it shows also stands beside it as text. */
export function Chart({ caption, x, series, kind, marked }: Props): JSX.Element {
  const [parent, width] = useWidth<HTMLDivElement>();
  const isDrawable = [x, ...series].every(
    (values) => values.length > 0 && values.every((it) => Math.abs(it) < 1e15),
  );
  useLayoutEffect(() => {
    if (!parent.current || width === 0 || !isDrawable) return;
    const style = getComputedStyle(parent.current);
    const colour = (name: string): string => style.getPropertyValue(`--${name}`);
    const axis: uPlot.Axis = {
      stroke: colour("quiet"),
      font: `12px ${style.fontFamily}`,
      grid: { stroke: colour("rule"), width: 1 },
      ticks: { show: false },
    };
    const look: uPlot.Series = {
      line: {
        stroke: colour("accent-ink"),
        width: 2,
        fill: `${colour("accent")}1c`,
        points: {
          show: marked !== undefined,
          size: 11,
          fill: colour("accent-ink"),
          filter: [marked ?? 0],
        },
      },
      lines: { stroke: `${colour("accent-ink")}66`, width: 1.25, points: { show: false } },
      bars: {
        fill: colour("accent"),
        width: 0,
        points: { show: false },
        paths: uPlot.paths.bars?.({ size: [0.86, 60] }),
      },
    }[kind];
    const half = kind === "bars" ? ((x[1] ?? (x[0] ?? 0) + 1) - (x[0] ?? 0)) * 0.6 : 0;
    const options: uPlot.Options = {
      width,
      height: 200,
      padding: [10, 24, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: {
          time: false,
          range: (_, low, high) => [low - half, Math.max(high + half, low + 1e-9)],
        },
        y: kind === "bars" ? { range: (_, __, high) => [0, high * 1.05] } : {},
      },
      axes: [
        {
          ...axis,
          size: 30,
          grid: { show: false },
          incrs: x.every(Number.isInteger) ? WHOLE : undefined,
        },
        {
          ...axis,
          size: (_, labels) => 16 + 7 * Math.max(2, ...(labels ?? []).map((it) => it.length)),
        },
      ],
      series: [{}, ...series.map(() => ({ ...look }))],
    };
    const plot = new uPlot(
      options,
      [x, ...series.map((values) => x.map((_, at) => values[at] ?? null))],
      parent.current,
    );
    return () => plot.destroy();
  }, [x, series, marked, width, isDark.value]);
  return (
    <figure>
      <div class="chart" ref={parent} />
      <figcaption>{isDrawable ? caption : "The numbers are too large to chart."}</figcaption>
    </figure>
  );
}
