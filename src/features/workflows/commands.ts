// The commands of a started workflow, as the person reads them before allowing them.
import { resolve } from "node:path";
import { noteFault } from "../../base/faults.ts";
import { visible } from "../../base/visible.ts";
import type { Task } from "../../board/model/task.ts";
import type { Context } from "../../context/context.ts";
import { Ledger } from "../../runs/worktree/ledger.ts";
import { type Graph, graphOf } from "../../workflows/graph.ts";
import { inWorktree } from "../../workflows/place.ts";
import { readCopy, readStarted, type Started } from "../../workflows/started.ts";
import { fillGiven, fillList } from "../../workflows/template.ts";

/** They come from the copy beside the settings, and never from the board. Undefined if that cannot be read. */
export function commandsOf(task: Task, context: Context): string[] | undefined {
  const { paths } = context;
  const copy = task.workflow?.copy ?? "";
  try {
    const started = readStarted(copy, paths);
    return commandsIn(graphOf(readCopy(copy, started, paths), started.givens), started, task, context);
  } catch (error) {
    // Resuming it says what is wrong, and it can still be canceled.
    noteFault("reading a paused workflow", error);
    return undefined;
  }
}

export function commandsIn({ steps }: Graph, started: Started, task: Task, context: Context): string[] {
  // A worktree gets its name only when the first step enters it.
  const worktree = started.hasWorktree && (Ledger.of(task, context)?.folder ?? "<the workflow's worktree>");
  const moved = (word: string) => (worktree ? inWorktree(word, started, worktree) : word);
  const spelt = (word: string) => (/^[\w./=:@-]+$/.test(word) ? word : visible(JSON.stringify(word)));
  return steps.flatMap(({ spec, givens, isOff }) => {
    if (!spec.run || isOff) return [];
    const folder = moved(resolve(started.cwd, fillGiven(spec.cwd ?? ".", givens)));
    return `${fillList(spec.run, givens).map(moved).map(spelt).join(" ")} (in ${spelt(folder)})`;
  });
}
