import { messageOf } from "../base/errors.ts";
import { noteFault } from "../base/faults.ts";
import { MAX_TEXT_BYTES } from "../base/input.ts";
import { firstFew, quoted, shorten } from "../base/text.ts";
import type { Workflow } from "../board/model/workflow.ts";
import { record, type Supervisor } from "../runs/monitor.ts";
import { checksOf } from "../runs/worktree/settings.ts";
import { type Ending, ending } from "./changes.ts";
import { type Flow, isMine } from "./flow.ts";
import { render } from "./render.ts";
import { changeStarted } from "./started.ts";

/** Its result, or why it has none and what has become of the work tree. */
export async function endOf({ stop }: Workflow, flow: Flow): Promise<Ending> {
  const { graph, started, id, supervisor } = flow;
  if (!stop) {
    const { output = `{{steps.${graph.steps.at(-1)?.spec.id}.result}}` } = graph.source.spec;
    const result = await render(output, graph.givens, flow, "person").catch(messageOf);
    const own = supervisor.store.state.tasks.get(id);
    const isChecked = (own && checksOf(own, started.workTree, supervisor).length > 0) || undefined;
    return {
      status: "completed",
      reason: shorten(result.trim(), MAX_TEXT_BYTES / 3),
      handIn: own?.runWorktree ? { isChecked } : undefined,
    };
  }
  const { rollbackTo } = started;
  const apart = `The checkout is untouched. \`agentbridge diff ${id}\` shows what its steps have changed, and \`agentbridge land ${id}\` takes that over.`;
  const left = rollbackTo
    ? [`The work tree is left as it is. Snapshot ${rollbackTo} has it from before.`]
    : supervisor.store.state.tasks.get(id)?.runWorktree
      ? [apart]
      : [];
  const unknown = (error: unknown) => [`What has changed since could not be found out: ${messageOf(error)}`];
  const back = rollbackTo && stop.isFinal ? await wayBack(rollbackTo, flow).catch(unknown) : [];
  return {
    ...stop,
    reason: [stop.reason, ...left, ...back, `To go on, run \`agentbridge workflow resume ${id}\`.`].join("\n"),
  };
}

/**
 * Nothing is taken back unasked. The person and other agents may write in the same checkout, even in the same file while
 * a step runs, and nothing on the disk tells their changes from the workflow's.
 */
async function wayBack(snapshot: string, flow: Flow): Promise<string[]> {
  const { files, hasHeadMoved } = await (await import("./snapshots.ts")).changesSince(snapshot, flow);
  if (files.length === 0) return ["No file has changed since."];
  const rollback = `agentbridge snapshot rollback ${snapshot}`;
  return [
    `Changed since, by its steps or by anyone else: ${firstFew(files, 10, (file) => quoted(file, 200))}.`,
    `To see how, run \`agentbridge snapshot diff ${snapshot}\` in ${flow.started.workTree}.`,
    hasHeadMoved
      ? `HEAD has moved, so some of that comes from other commits. \`${rollback} --files PATH\` takes back the files that you name.`
      : `\`${rollback}\` takes all of it back, and \`${rollback} --files PATH\` only the files that you name.`,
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
  } catch (error) {
    // Without its copy, or from a sandbox. Neither may keep it from ending.
    noteFault("taking back a workflow's rights", error);
  }
}
