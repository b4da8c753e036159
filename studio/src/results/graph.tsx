import type { JSX } from "preact";
import { useId, useMemo } from "preact/hooks";

import type { Model } from "../engine/model";
import type { Total } from "../engine/protocol";
import { Scroller } from "../parts/lists";
import { useWidth } from "../parts/width";
import { count } from "../wording";
import { draw, type Drawing, type Point } from "./layout";

/** The least that a drawing is shrunk to, before it is turned upright or left to scroll. */
const SHRUNK = 0.72;
/** The room for the way back from what is earned to what is spent. */
const MARGIN = 26;
const NONE: Total[] = [];

function curve(points: Point[]): string {
  const steps = points.map(({ x, y }, at) => {
    const next = points[at + 1];
    if (at === 0 || !next) return `${at === 0 ? "M" : "L"}${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return steps.join("");
}

function wayBack({ nodes, width, height }: Drawing, isTall: boolean): string | undefined {
  const [from, to] = ["earned", "spent"].map((kind) =>
    nodes.find((it) => it.kind === kind && it.isLit),
  );
  if (!from || !to) return undefined;
  if (isTall) {
    const [side, low, high] = [width + MARGIN - 6, from.y, to.y];
    return `M${from.x + from.width / 2} ${low}H${side - 10}q10 0 10 -10V${high + 10}q0 -10 -10 -10H${to.x + to.width / 2}`;
  }
  const under = height + MARGIN - 6;
  return `M${from.x} ${from.y + from.height / 2}V${under - 10}q0 10 -10 10H${to.x + 10}q-10 0 -10 -10V${to.y + to.height / 2}`;
}

interface Props {
  model: Model;
  /** What a plan fires. */
  lit?: Total[];
  target?: string;
  isLoop?: boolean;
}

export function Graph({
  model,
  lit = NONE,
  target = model.document.currency,
  isLoop,
}: Props): JSX.Element {
  const [figure, room] = useWidth<HTMLElement>();
  const wide = useMemo(() => draw(model, lit, target, false), [model, lit, target]);
  const isTall = room > 0 && wide.width * SHRUNK > room;
  const isCramped = room < 480;
  const drawing = useMemo(
    () => (isTall ? draw(model, lit, target, true, isCramped) : wide),
    [wide, isTall, isCramped],
  );
  const back = isLoop ? wayBack(drawing, isTall) : undefined;
  const [width, height] = [
    drawing.width + (back && isTall ? MARGIN : 0),
    drawing.height + (back && !isTall ? MARGIN : 0),
  ];
  const [id, all] = [useId(), model.document.rates.length];
  const what = isLoop ? "loop" : "plan";
  const part = lit.length > 0 ? `the ${what} and its surroundings` : "the first ones";
  return (
    <figure ref={figure} class={`graph ${lit.length > 0 ? "has-lit" : ""}`}>
      <Scroller label="Graph">
        <svg
          role="img"
          aria-label="What each rate takes and gives"
          viewBox={`0 0 ${width} ${height}`}
          style={{ maxWidth: `${width}px`, minWidth: `${width * SHRUNK}px` }}
        >
          {["lit", "unlit"].map((kind) => (
            <marker
              key={kind}
              id={id + kind}
              class={kind}
              viewBox="0 0 8 8"
              refX="7"
              refY="4"
              markerWidth="8"
              markerHeight="8"
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M0 0L8 4L0 8z" />
            </marker>
          ))}
          {drawing.edges.map(({ points, isLit, isKept }, at) => (
            <path
              key={at}
              class={`edge ${isLit ? "lit" : ""} ${isKept ? "kept" : ""}`}
              d={curve(points)}
              marker-end={`url(#${id}${isLit ? "lit" : "unlit"})`}
            />
          ))}
          {back && <path class="edge lit back" d={back} marker-end={`url(#${id}lit)`} />}
          {drawing.nodes.map(({ kind, name, label, isLit, x, y, width, height }, at) => (
            <g
              key={at}
              class={`node is-${kind} ${isLit ? "lit" : ""}`}
              transform={`translate(${x} ${y})`}
            >
              <title>{name}</title>
              <rect
                x={-width / 2}
                y={-height / 2}
                width={width}
                height={height}
                rx={kind === "rate" ? 6 : height / 2}
              />
              <text>{label}</text>
            </g>
          ))}
        </svg>
      </Scroller>
      <figcaption>
        Boxes are rates, and round shapes are what they take and give.
        {lit.length > 0 && ` The ${what} is lit.`}
        {drawing.rates < all && ` It shows ${drawing.rates} of ${count(all, "rate")}: ${part}.`}
      </figcaption>
    </figure>
  );
}
