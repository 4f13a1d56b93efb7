// What a run is told of its worktree, and a reviewer of the change.
import { noting } from "../../base/faults.ts";
import { count, quoted, quotedBlock } from "../../base/text.ts";
import { checkText } from "../../board/landing/wording.ts";
import type { Task } from "../../board/model/task.ts";
import { PORTS_A_WORKTREE, portOf } from "../../worktree/pool/slots.ts";
import { startOfPatch, statsOf } from "../../worktree/trees/patch.ts";
import { withChange } from "./change.ts";
import type { WithBoard } from "./ledger.ts";
import type { TaskWorktree } from "./open.ts";
import { checksOf } from "./settings.ts";

const MAX_DIFF_CHARACTERS = 12_000;

export function worktreeBriefing(task: Task, { ledger, slot, repository }: TaskWorktree, site: WithBoard): string {
  const checks = checksOf(task, repository.workTree, site).map((command) => quoted(command, 300));
  const port = portOf(slot);
  return [
    `You work in a git worktree of your own, ${quoted(slot.folder)}. It is a copy of ${quoted(repository.workTree)}, with what was not committed there.`,
    "Edit only the copy, also where the task names a path in the original.",
    "What it holds when you stop is your work, but for what git ignores. You need not commit, and must not use git stash, which all worktrees share.",
    `The ports ${port} to ${port + PORTS_A_WORKTREE - 1} are yours (AGENTBRIDGE_PORT).`,
    checks.length > 0 ? `Your work then has to pass ${checks.join(" and ")}, or it comes back to you.` : [],
    (ledger.facts.lacks ?? []).slice(0, 5).map((lack) => `The copy lacks ${lack}.`),
  ]
    .flat()
    .join(" ");
}

export async function reviewBriefing(task: Task, site: WithBoard): Promise<string[]> {
  const check = checkText(task);
  const diff = await withChange(task, undefined, site, async (trees, change) => {
    const [files, { text, isCut }] = await Promise.all([
      statsOf(trees, change),
      startOfPatch(trees, change, MAX_DIFF_CHARACTERS),
    ]);
    if (files.length === 0) return ["No file has changed."];
    return [
      `Its change, to ${count(files.length, "file")}:`,
      quotedBlock(text),
      ...(isCut ? [`(The rest: \`agentbridge diff ${task.id}\`)`] : []),
    ];
  }).catch(noting("reading a change for its reviewer"));
  return [...(check ? [`The check ${check}.`] : []), ...(diff ?? [])];
}
