import { arg } from "../../args/arg.ts";
import { everyProject, ordinal, someTask } from "../../args/common.ts";
import { object, optional, text, whole } from "../../results/schema.ts";
import { Diff } from "../../results/tasks.ts";
import { Worktrees } from "../../results/worktrees.ts";
import { type CommandOffer, lazy, verb } from "../../verbs/verb.ts";

const diff = () => import("./diff.ts");
const code = () => import("./worktrees.ts");
const id = arg.id("a task's id", { isRequired: true });
const words = ["id"] as const;

const WORKTREE: CommandOffer = {
  heading: "Landing changes",
  summary: "List the tasks' worktrees, or find, remove or restore one",
  examples: ["worktree list", "worktree path 12", "worktree remove 12", "worktree restore 12"],
};

export const ROUND_ARGS = {
  round: ordinal("as it was handed in that time, from 1"),
  since: ordinal("only what has changed since that round, without what others have landed"),
};

export const LANDING_VERBS = [
  verb({
    name: "diff",
    summary: "What a task has changed, as a patch",
    args: {
      id: someTask,
      stat: arg.flag("only its files, with the lines added and removed"),
      ...ROUND_ARGS,
    },
    words,
    result: Diff,
    isReadOnly: true,
    cli: {
      heading: "Landing changes",
      examples: ["diff 12", "diff 12 --stat", "diff 12 --round 1", "diff 12 --since 1"],
    },
    mcp: { name: "bridge_diff", toolsets: ["board"], description: "Read what a task has changed." },
    http: { at: "GET /api/tasks/{id}/diff" },
    library: "diff",
    run: lazy(diff, "showDiff"),
    inTerminal: lazy(diff, "printDiff"),
  }),
  verb({
    name: "worktree list",
    summary: "Each worktree with its size, and why it is there",
    args: { all: everyProject },
    isReadOnly: true,
    result: Worktrees,
    cli: WORKTREE,
    http: { at: "GET /api/worktrees" },
    run: lazy(code, "listWorktrees"),
  }),
  verb({
    name: "worktree path",
    summary: "Print a worktree's folder",
    args: { id },
    words,
    isReadOnly: true,
    cli: WORKTREE,
    run: lazy(code, "showPath"),
  }),
  verb({
    name: "worktree remove",
    summary: "Save all that a worktree holds, and take it away",
    args: { id: arg.id("a task's id"), spare: arg.flag("those that are kept for the next tasks") },
    words,
    result: object({ taskId: optional(text), removed: whole }),
    cli: WORKTREE,
    http: { at: ["POST /api/worktrees/{id}/remove", "POST /api/worktrees/remove"] },
    run: lazy(code, "remove"),
  }),
  verb({
    name: "worktree restore",
    summary: "Bring a removed worktree back",
    args: { id },
    words,
    result: object({ taskId: text, path: text }),
    cli: WORKTREE,
    http: { at: "POST /api/worktrees/{id}/restore" },
    run: lazy(code, "restore"),
  }),
];
