import { messageOf } from "../board/errors.ts";
import { MAX_TEXT_BYTES } from "../board/input.ts";
import { count, firstFew, quoted, shorten } from "../board/text.ts";
import type { Workflow } from "../board/workflow.ts";
import { record, type Supervisor } from "../runs/attend.ts";
import { type Ending, ending } from "./changes.ts";
import { type Flow, isMine } from "./flow.ts";
import { render } from "./render.ts";
import { changeStarted } from "./started.ts";

/** Its result, or why it has none and what has become of the work tree. Rolls that back if it is to. */
export async function endOf({ stop }: Workflow, flow: Flow): Promise<Ending> {
  const { graph, started, id } = flow;
  if (!stop) {
    const { output = `{{steps.${graph.steps.at(-1)?.spec.id}.result}}` } = graph.source.spec;
    const result = await render(output, graph.givens, flow, "person").catch(messageOf);
    return { status: "completed", reason: shorten(result.trim(), MAX_TEXT_BYTES / 3) };
  }
  const { rollbackTo } = started;
  const goOn = [
    ...(rollbackTo ? [`The work tree is left as it is. Snapshot ${rollbackTo} has it from before.`] : []),
    `To go on, run \`agentbridge workflow resume ${id}\`.`,
  ];
  const failed = (error: unknown) => [`The rollback failed: ${messageOf(error)}`, ...goOn];
  const lines = rollbackTo && stop.isFinal ? await rollBack(rollbackTo, flow).catch(failed) : goOn;
  return { ...stop, reason: [stop.reason, ...lines].join("\n") };
}

async function rollBack(snapshot: string, flow: Flow): Promise<string[]> {
  const { backup, restored, removed, hasHeadMoved } = await (await import("./snapshots.ts")).rollBackTo(snapshot, flow);
  changeStarted(flow.copy, { isRolledBack: true }, flow.supervisor.paths);
  const files = [...restored, ...removed];
  const names = files.length > 0 ? `: ${firstFew(files, 10, (file) => quoted(file, 200))}` : "";
  return [
    `The work tree was rolled back, in ${count(files.length, "file")}${names}.`,
    ...(hasHeadMoved ? ["Commits that were made meanwhile are still there."] : []),
    `To undo that, run \`agentbridge snapshot rollback ${backup.id}\`.`,
  ];
}

export async function finish(id: string, how: Ending, supervisor: Supervisor): Promise<void> {
  await record(supervisor, ({ board }) => {
    const workflow = board.workflows.get(id);
    // One that has been resumed meanwhile goes on.
    if (!workflow || !isMine(workflow)) return [];
    revokeGrants(workflow.copy, supervisor);
    return ending(workflow, how, board);
  });
}

export function revokeGrants(copy: string, { paths }: Pick<Supervisor, "paths">): void {
  try {
    changeStarted(copy, { mayRunCommands: false, isPersons: false }, paths);
  } catch {
    // Without its copy, or from a sandbox. Neither may keep it from ending.
  }
}
