// The commands of a started workflow, as the person reads them before allowing them.
import { resolve } from "node:path";
import { noteFault } from "../../base/faults.ts";
import { visible } from "../../base/visible.ts";
import type { Task } from "../../board/model/task.ts";
import type { Context } from "../../context/context.ts";
import { type Graph, graphOf } from "../../workflows/graph.ts";
import { readCopy, readStarted, type Started } from "../../workflows/started.ts";
import { fillGiven, fillList } from "../../workflows/template.ts";

/** They come from the copy beside the settings, and never from the board. Undefined if that cannot be read. */
export function commandsOf({ workflow }: Task, { paths }: Context): string[] | undefined {
  const copy = workflow?.copy ?? "";
  try {
    const started = readStarted(copy, paths);
    return commandsIn(graphOf(readCopy(copy, started, paths), started.givens), started);
  } catch (error) {
    // Resuming it says what is wrong, and it can still be canceled.
    noteFault("reading a paused workflow", error);
    return undefined;
  }
}

export function commandsIn({ steps }: Graph, { cwd }: Started): string[] {
  const spelt = (word: string) => (/^[\w./=:@-]+$/.test(word) ? word : visible(JSON.stringify(word)));
  return steps.flatMap(({ spec, givens, isOff }) => {
    if (!spec.run || isOff) return [];
    const folder = resolve(cwd, fillGiven(spec.cwd ?? ".", givens));
    return `${fillList(spec.run, givens).map(spelt).join(" ")} (in ${spelt(folder)})`;
  });
}
