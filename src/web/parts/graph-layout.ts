// Loaded only where a graph is drawn.
import { Graph, layout } from "@dagrejs/dagre";

interface Point {
  x: number;
  y: number;
}

export interface Edge {
  from: string;
  to: string;
  isLoop: boolean;
}

interface Layout {
  width: number;
  height: number;
  /** The middle of each node. */
  places: Map<string, Point>;
  lines: (Edge & { path: string })[];
}

export function arrange(ids: string[], edges: Edge[], size: { width: number; height: number }): Layout {
  const graph = new Graph({ multigraph: true }).setGraph({ nodesep: 20, ranksep: 30, marginx: 8, marginy: 8 });
  // By position, since dagre keeps its nodes in an object, where a step called `constructor` would not do.
  const keyOf = (id: string) => `n${ids.indexOf(id)}`;
  for (const id of ids) graph.setNode(keyOf(id), { ...size });
  const forward = edges.filter(({ isLoop }) => !isLoop);
  for (const { from, to } of forward) graph.setEdge(keyOf(from), keyOf(to), {});
  layout(graph);

  const place = (id: string): Point => graph.node(keyOf(id));
  const { width, height } = graph.graph();
  // Loops go round on the right, each further out, and do not bend the line of the steps.
  const loops = edges.filter(({ isLoop }) => isLoop);
  const lines = [
    ...forward.map((edge) => {
      const [from, to] = [place(edge.from), place(edge.to)];
      const between: Point[] = graph.edge(keyOf(edge.from), keyOf(edge.to)).points.slice(2, -2);
      const ends = [from.y + size.height / 2, to.y - size.height / 2] as const;
      return { ...edge, path: downThrough({ x: from.x, y: ends[0] }, [...between, { x: to.x, y: ends[1] }]) };
    }),
    ...loops.map((edge, index) => {
      const [from, to] = [place(edge.from), place(edge.to)];
      const [side, turn] = [size.width / 2, width + 10 + index * 12];
      const path = `M${from.x + side},${from.y + 8} H${turn - 8} q8,0 8,-8 V${to.y} q0,-8 -8,-8 H${to.x + side}`;
      return { ...edge, path };
    }),
  ];
  const room = loops.length > 0 ? 10 + loops.length * 12 : 0;
  return { width: width + room, height, places: new Map(ids.map((id) => [id, place(id)])), lines };
}

function downThrough(start: Point, points: Point[]): string {
  const curves = points.map(({ x, y }, index) => {
    const from = points[index - 1] ?? start;
    const middle = (from.y + y) / 2;
    return `C${from.x},${middle} ${x},${middle} ${x},${y}`;
  });
  return `M${start.x},${start.y} ${curves.join(" ")}`;
}
