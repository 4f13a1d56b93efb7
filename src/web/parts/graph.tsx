import { useId, useMemo } from "preact/hooks";
import { shorten } from "../../base/text.ts";
import { useLazy } from "../data/lazy.ts";
import type { Edge } from "./graph-layout.ts";
import { Loading, Problem, Scroller } from "./page.tsx";
import type { Icon, Tone } from "./status.tsx";
import { plain } from "./text.tsx";

const SIZE = { width: 208, height: 50 };
/** A larger one takes seconds to lay out, and cannot be read. */
const MAX_NODES = 120;
const MAX_EDGES = 400;
/** A graph shrinks to fit while it can be read, and scrolls from then on. */
const LEAST_SCALE = 0.66;

export interface Node {
  id: string;
  title: string;
  caption: string;
  icon: Icon;
  tone: Tone;
  isActive?: boolean;
  href?: string;
  after: string[];
  loopTo?: string | null;
  /** How often its loop has been taken. */
  returns?: number;
}

const loadLayout = () => import("./graph-layout.ts");

export function Graph({ nodes }: { nodes: Node[] }) {
  const { data: engine, refusal } = useLazy(loadLayout);
  const arrow = useId();
  const ids = nodes.map(({ id }) => id);
  const known = new Set(ids);
  const edges = nodes.flatMap(edgesOf).filter(({ from, to }) => known.has(from) && known.has(to));
  const isDrawable = ids.length > 0 && ids.length <= MAX_NODES && edges.length <= MAX_EDGES;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a step's new state must not lay the graph out again
  const layout = useMemo(
    () => (isDrawable ? engine?.arrange(ids, edges, SIZE) : undefined),
    [engine, JSON.stringify([ids, edges])],
  );
  if (!isDrawable)
    return (
      <p class="hint">
        A graph is drawn for up to {MAX_NODES} steps with {MAX_EDGES} links.
      </p>
    );
  if (!layout) return refusal ? <Problem of={refusal} /> : <Loading />;
  return (
    <Scroller class="graph" label="Graph of the steps">
      {/* biome-ignore lint/a11y/noSvgWithoutTitle: the region around it is named, and it holds links */}
      <svg
        width={layout.width}
        viewBox={`0 0 ${layout.width} ${layout.height}`}
        style={{ minWidth: `${layout.width * LEAST_SCALE}px` }}
      >
        <marker id={arrow} viewBox="0 0 8 8" refX="8" refY="4" markerWidth="5" markerHeight="5" orient="auto">
          <path d="M0,0 8,4 0,8z" />
        </marker>
        {layout.lines.map(({ path, isLoop, from }) => (
          <path
            key={path}
            class={isLoop ? "edge loop" : "edge"}
            data-taken={isLoop && nodes.some(({ id, returns }) => id === from && returns)}
            d={path}
            marker-end={`url(#${arrow})`}
          />
        ))}
        {nodes.map((node) => (
          <Box key={node.id} node={node} {...layout.places.get(node.id)} />
        ))}
      </svg>
    </Scroller>
  );
}

function edgesOf({ id, after, loopTo }: Node): Edge[] {
  const loops = loopTo ? [{ from: id, to: loopTo, isLoop: true }] : [];
  return [...after.map((from) => ({ from, to: id, isLoop: false })), ...loops];
}

function Box({ node, x = 0, y = 0 }: { node: Node; x?: number; y?: number }) {
  const { title, caption, icon: Icon, tone, isActive, href, returns } = node;
  const box = (
    <g
      class="node"
      data-tone={tone}
      data-active={isActive}
      transform={`translate(${x - SIZE.width / 2} ${y - SIZE.height / 2})`}
    >
      <title>{plain(`${title}: ${caption}`)}</title>
      <rect {...SIZE} rx="9" />
      <Icon class="toned" x="13" y="17" size={16} />
      <text x="39" y="22">
        {shorten(plain(title), returns ? 14 : 21)}
      </text>
      {returns ? (
        <text x={SIZE.width - 10} y="22" class="returns">
          back ×{returns}
        </text>
      ) : null}
      <text x="39" y="38" class="caption">
        {shorten(plain(caption), 27)}
      </text>
    </g>
  );
  return href ? <a href={href}>{box}</a> : box;
}
