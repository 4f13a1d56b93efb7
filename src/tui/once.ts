import type { Context } from "../context/context.ts";
import { detailOf } from "./detail.ts";
import { detailPane, summaryPane } from "./panes.ts";
import { CHROME, type Frame, type Pane } from "./parts/draw.tsx";
import { bold, plain, quiet, spread } from "./parts/lines.ts";
import type { Target } from "./parts/list.ts";
import { RunOutput } from "./run-output.ts";
import { PARTS, type Part, type Survey, TITLES } from "./survey.ts";

const ROWS: Record<Part, number> = { needs: 12, tasks: 24, agents: 12, runs: 8, activity: 8 };
const RUN_ROWS = 40;

/** A frame that is not tied to a screen's height: all the parts below each other, or one run. */
export async function still(context: Context, seen: Survey, width: number, run?: Target): Promise<Frame> {
  const panes = run ? [await runPane(run, context, seen, width)] : PARTS.map((part) => partPane(part, seen, width));
  return {
    width,
    header: [spread([plain(" "), bold("agentbridge")], [quiet(`${seen.name} · ${seen.scope} `)], width)],
    columns: [{ width, panes: panes.map((pane) => ({ ...pane, height: pane.lines.length + CHROME.rows })) }],
    footer: [],
  };
}

function partPane(part: Part, { tables, counts }: Survey, width: number): Pane {
  const title = TITLES[part] + (counts[part] ? ` (${counts[part]})` : "");
  return summaryPane(title, tables[part], width, ROWS[part] + CHROME.rows);
}

async function runPane(run: Target, context: Context, seen: Survey, width: number): Promise<Pane> {
  const output = new RunOutput(context, run.id, () => {});
  output.end();
  await output.done;
  return detailPane(await detailOf(run, context, seen, { isWhole: true }), output, width, RUN_ROWS);
}
