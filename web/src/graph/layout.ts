import { Graph, layout as runDagre } from "@dagrejs/dagre";
import type { Box, Diagram, Wire } from "./diagram.ts";

// These agree with styles/graph.css.
const headHeight = 42;
const rowHeight = 22;
const gap = { across: 40, down: 16 };
/** dagre's time grows faster than the boxes and bends that it places; this many take some tens of ms. */
const mostForDagre = 260;

export interface Point {
  x: number;
  y: number;
}
export interface Frame extends Point {
  width: number;
  height: number;
}
export interface Layout {
  frames: Map<Box, Frame>;
  /** SVG path data. */
  curves: Map<Wire, string>;
  width: number;
  height: number;
}

const ruler = document.createElement("canvas").getContext("2d");
if (ruler) ruler.font = `600 13px ${getComputedStyle(document.body).fontFamily}`;

function frameOf({ title, rows }: Box): Frame {
  const widest = Math.max(
    ruler?.measureText(title).width ?? 0,
    ...rows.map(({ column = "" }) => column.length * 7.3),
  );
  const width = Math.ceil(Math.min(Math.max(widest + 44, 112), 340));
  return { x: 0, y: 0, width, height: headHeight + rows.length * rowHeight };
}

/** Each box's distance from the left, counted in boxes. Folders can depend on each other in a circle. */
function ranksOf(boxes: Box[], inputs: Map<Box, Box[]>): Map<Box, number> {
  const ranks = new Map<Box, number>();
  const rankOf = (box: Box): number => {
    if (!ranks.has(box)) {
      ranks.set(box, -1);
      ranks.set(
        box,
        (inputs.get(box) ?? []).reduce((rank, input) => Math.max(rank, rankOf(input) + 1), 0),
      );
    }
    return ranks.get(box) ?? 0;
  };
  boxes.forEach(rankOf);
  return ranks;
}

/** Returns the points that each pair's wire passes between its ends. */
function placeWithDagre(frames: Map<Box, Frame>, wires: Wire[]): Map<Wire, Point[]> {
  const graph = new Graph();
  graph.setGraph({ rankdir: "LR", ranksep: gap.across, nodesep: gap.down, edgesep: 8, acyclicer: "greedy" });
  const names = new Map([...frames.keys()].map((box, at) => [box, `n${at}`]));
  const ends = ({ from, to }: Wire): [string, string] => [names.get(from) ?? "", names.get(to) ?? ""];
  for (const [box, frame] of frames) graph.setNode(names.get(box) ?? "", frame);
  for (const wire of wires) graph.setEdge(...ends(wire), { weight: wire.weight ?? 1 });
  runDagre(graph);
  // Half the width of each column of boxes, by its middle.
  const columns = new Map<number, number>();
  for (const { x, width } of frames.values()) {
    const middle = Math.round(x);
    columns.set(middle, Math.max(columns.get(middle) ?? 0, width / 2));
  }
  for (const frame of frames.values()) {
    const half = columns.get(Math.round(frame.x)) ?? 0;
    Object.assign(frame, { x: frame.x - half, y: frame.y - frame.height / 2, width: 2 * half });
  }
  // Between its ends, a wire's points lie by turns in a gap and in a column.
  const bendsOf = (wire: Wire): Point[] =>
    (graph.edge(...ends(wire)) as { points: Point[] }).points.slice(1, -1).flatMap(({ x, y }) => {
      const half = columns.get(Math.round(x));
      return half === undefined ? [] : [-half, half].map((side) => ({ x: x + side, y }));
    });
  return new Map(wires.map((wire) => [wire, bendsOf(wire)]));
}

/** For graphs too large for dagre: a column for each rank, with each box near its inputs. */
function placeInColumns(frames: Map<Box, Frame>, ranks: Map<Box, number>, inputs: Map<Box, Box[]>): void {
  const columns = Map.groupBy(frames, ([box]) => ranks.get(box) ?? 0);
  const tallest = Math.max(30, Math.ceil(Math.sqrt(frames.size * 3)));
  const pull = (box: Box): number => {
    const heights = (inputs.get(box) ?? []).map((input) => frames.get(input)?.y ?? 0);
    return heights.reduce((sum, y) => sum + y, 0) / (heights.length || 1);
  };
  let x = 0;
  for (const [, column] of [...columns].sort(([left], [right]) => left - right)) {
    const sorted = column.map(([box, frame]) => ({ frame, pull: pull(box) })).sort((a, b) => a.pull - b.pull);
    for (let first = 0; first < sorted.length; first += tallest) {
      const stack = sorted.slice(first, first + tallest).map(({ frame }) => frame);
      let y = -stack.reduce((sum, { height }) => sum + height + gap.down, 0) / 2;
      const width = Math.max(...stack.map((frame) => frame.width));
      for (const frame of stack) {
        Object.assign(frame, { x, y, width });
        y += frame.height + gap.down;
      }
      x += width + gap.across / 2;
    }
    x += gap.across;
  }
}

function curveThrough([start, ...points]: [Point, ...Point[]]): string {
  let last = start;
  const pieces = points.map((point) => {
    const reach = Math.max(Math.abs(point.x - last.x) / 2, point.x < last.x ? 60 : 0);
    const piece = `C${last.x + reach} ${last.y} ${point.x - reach} ${point.y} ${point.x} ${point.y}`;
    last = point;
    return piece;
  });
  return `M${start.x} ${start.y}${pieces.join("")}`;
}

export function layOut({ boxes, wires }: Diagram): Layout {
  const frames = new Map(boxes.map((box) => [box, frameOf(box)]));
  const inputs = new Map(
    [...Map.groupBy(wires, ({ to }) => to)].map(([to, own]) => [to, own.map(({ from }) => from)]),
  );
  const ranks = ranksOf(boxes, inputs);
  const bendCount = wires.reduce(
    (sum, { from, to }) => sum + Math.abs((ranks.get(to) ?? 0) - (ranks.get(from) ?? 0)),
    0,
  );
  let bends = new Map<Wire, Point[]>();
  if (boxes.length + bendCount <= mostForDagre) bends = placeWithDagre(frames, wires);
  else placeInColumns(frames, ranks, inputs);

  const points = [...frames.values(), ...[...bends.values()].flat()];
  const left = points.reduce((least, { x }) => Math.min(least, x), Infinity);
  const top = points.reduce((least, { y }) => Math.min(least, y), Infinity);
  for (const point of points)
    Object.assign(point, { x: Math.round(point.x - left), y: Math.round(point.y - top) });

  const port = (box: Box, row: number, side: 0 | 1): Point => {
    const { x = 0, y = 0, width = 0 } = frames.get(box) ?? {};
    return { x: x + side * width, y: y + (row < 0 ? headHeight / 2 : headHeight + (row + 0.5) * rowHeight) };
  };
  const curveOf = (wire: Wire): string => {
    const [start, end] = [port(wire.from, wire.fromRow, 1), port(wire.to, wire.toRow, 0)];
    return curveThrough([start, ...(start.x < end.x ? (bends.get(wire) ?? []) : []), end]);
  };
  return {
    frames,
    curves: new Map(wires.map((wire) => [wire, curveOf(wire)])),
    width: [...frames.values()].reduce((most, { x, width }) => Math.max(most, x + width), 0),
    height: points.reduce(
      (most, point) => Math.max(most, point.y + ((point as Partial<Frame>).height ?? 0)),
      0,
    ),
  };
}
