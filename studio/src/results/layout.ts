// Which part of an economy is drawn, and where.

import { graphlib, layout } from "@dagrejs/dagre";

import { gifts, type Model, type Part, type Rate } from "../engine/model";
import type { Total } from "../engine/protocol";
import { major } from "../wording";

/** The most rates that are drawn: with a plan's own, beside them, and with no plan. */
const RATES = { lit: 24, around: 6, alone: 16 };
/** The most goods that are drawn on each side of a rate. */
const GOODS = 5;
const LONGEST_LABEL = 24;
const CHARACTER = 7.4;
const PADDING = 4;

export interface Point {
  x: number;
  y: number;
}
export interface Node extends Point {
  kind: "rate" | "good" | "spent" | "earned";
  name: string;
  label: string;
  isLit: boolean;
  width: number;
  height: number;
}
export interface Edge {
  points: Point[];
  isLit: boolean;
  /** It is needed, and not used up. */
  isKept: boolean;
}
export interface Drawing {
  nodes: Node[];
  edges: Edge[];
  width: number;
  height: number;
  rates: number;
}

const takings = (rate: Rate): Part[] => [...(rate.consume ?? []), ...(rate.keep ?? [])];

/** The rates of a plan, and then those that share a good with them. A small economy is drawn whole. */
function choose(
  model: Model,
  fired: Map<string, bigint>,
  isCramped: boolean,
  target?: string,
): Rate[] {
  const { rates } = model.document;
  const lit = rates.filter((it) => fired.has(it.name)).slice(0, RATES.lit);
  if (rates.length <= RATES.alone || lit.length === 0) return rates.slice(0, RATES.alone);
  if (isCramped) return lit;
  const goods = (rate: Rate): string[] =>
    [...takings(rate), ...gifts(rate)].map((it) => model.label(it)).filter((it) => it !== target);
  const shared = new Set(lit.flatMap(goods));
  const near = rates.filter(
    (it) => !fired.has(it.name) && goods(it).some((good) => shared.has(good)),
  );
  const strangers = (rate: Rate): number => goods(rate).filter((it) => !shared.has(it)).length;
  return [
    ...lit,
    ...near
      .slice(0, 2000)
      .sort((a, b) => strangers(a) - strangers(b))
      .slice(0, RATES.around),
  ];
}

/** The target is drawn twice, as spent and as earned, or nearly every edge would meet in it. */
export function draw(
  model: Model,
  totals: Total[],
  target: string | undefined,
  isTall: boolean,
  isCramped = false,
): Drawing {
  const fired = new Map<string, bigint>();
  for (const { rate, units, outcome } of totals.map((it) => it.exchange)) {
    if (!outcome) fired.set(rate, (fired.get(rate) ?? 0n) + BigInt(units));
  }
  const graph = new graphlib.Graph();
  graph.setGraph({
    rankdir: isTall ? "TB" : "LR",
    nodesep: 14,
    ranksep: isTall ? 26 : 30,
    edgesep: 10,
  });
  // Users' names are never keys of the layout's own objects.
  const ids = new Map<string, string>();
  const place = (kind: Node["kind"], name: string, text: string, isLit: boolean): string => {
    const id = ids.get(`${kind} ${name}`) ?? `n${ids.size}`;
    ids.set(`${kind} ${name}`, id);
    const letters = [...text];
    const label =
      letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : text;
    const width = [...label].reduce((sum, it) => sum + (it > "\u2e7f" ? 1.8 : 1) * CHARACTER, 22);
    graph.setNode(id, {
      kind,
      name,
      label,
      isLit: isLit || graph.node(id)?.isLit,
      width,
      height: 30,
    });
    return id;
  };
  const rates = choose(model, fired, isCramped, target);
  for (const rate of rates) {
    const times = fired.get(rate.name);
    const isLit = times !== undefined;
    const id = place(
      "rate",
      rate.name,
      isLit ? `${major(times)} × ${rate.name}` : rate.name,
      isLit,
    );
    const good = (name: string, end: "spent" | "earned"): string =>
      name === target
        ? place(end, name, `${name} ${end}`, isLit)
        : place("good", name, name, isLit);
    // In the surroundings, the long edges to the target would only hide the plan.
    const isAside = !isLit && fired.size > 0 && rates.length < model.document.rates.length;
    const some = (parts: Part[]): string[] =>
      [...new Set(parts.map((it) => model.label(it)))]
        .filter((it) => !isAside || it !== target)
        .slice(0, GOODS);
    const weight = isLit ? 4 : 1;
    for (const name of some(takings(rate))) {
      const isKept = !rate.consume?.some((it) => model.label(it) === name);
      graph.setEdge(good(name, "spent"), id, { isLit, isKept, weight });
    }
    for (const name of some(gifts(rate)))
      graph.setEdge(id, good(name, "earned"), { isLit, isKept: false, weight });
  }
  if (rates.length > 0) layout(graph);

  const edges = graph
    .edges()
    .map((it) => graph.edge(it) as Edge)
    .sort((a, b) => Number(a.isLit) - Number(b.isLit));
  // The layout's own bounds leave out an edge that goes round the outside.
  const nodes = graph.nodes().map((id) => graph.node(id) as Node);
  const corners = nodes.flatMap(({ x, y, width, height }) =>
    [-0.5, 0.5].map((it) => ({ x: x + it * width, y: y + it * height })),
  );
  const points = edges.flatMap((edge) => edge.points);
  const [width = 0, height = 0] = (["x", "y"] as const).map((axis) => {
    const all = [...corners, ...points].map((it) => it[axis]);
    const [low, high] = [Math.min(0, ...all) - PADDING, Math.max(0, ...all) + PADDING];
    for (const it of [...nodes, ...points]) it[axis] -= low;
    return high - low;
  });
  return { nodes, edges, width, height, rates: rates.length };
}
