import { quoted, type Text } from "../../base/text.ts";
import { type Landed, mustLand } from "../model/landing.ts";
import type { Task } from "../model/task.ts";

const SHORT_COMMIT = 12;
const BEFORE_OUTPUT = "\nIts output ends:\n";

/** What follows the board's own words about a check. */
export function outputText(output: string): string {
  return output && BEFORE_OUTPUT + output;
}

export function withoutOutput(text: string): string {
  return text.split(BEFORE_OUTPUT, 1).join("");
}

export function landedText({ mode, commit = "", branch }: Landed): string {
  const short = commit.slice(0, SHORT_COMMIT);
  if (mode === "in-place") return "it was done in the checkout";
  if (mode === "files") return "as uncommitted edits in the checkout";
  const name = branch === undefined ? "the detached HEAD" : quoted(branch, 200);
  return mode === "commit" ? `as commit ${short} on ${name}` : `on the new branch ${name}, as commit ${short}`;
}

export function checkText({ landing }: Task): string | undefined {
  const check = landing?.check;
  return check && `${quoted(check.command, 300)} ${check.result.replaceAll("_", " ")}`;
}

/** Why a task is held. One that was imported on its way has no entry for that. */
export function holdText({ id, thread }: Task): Text {
  return thread?.findLast(({ kind }) => kind === "held")?.body ?? `\`agentbridge land ${id}\` takes its change over.`;
}

/** The words of a hold, which were written while the worktree was there. */
export function withoutWorktree(held: string, { id, runWorktree }: Task): string {
  const rest = held.replace(` in ${runWorktree}`, " in its worktree");
  return `Its worktree has been removed, and \`agentbridge worktree restore ${id}\` brings it back. ${rest}`;
}

/** What a task that is `checking` or `landing`, and is not held, waits for. */
export function progressText(task: Task, runId: string | undefined): string {
  const { landing = {}, status } = task;
  if (runId) return `What its worktree holds when ${runId} ends is its hand-in.`;
  if (landing.behind) return `It waits for task ${landing.behind}, which is resolving a conflict in the same files.`;
  if (status === "landing") return landing.driver ? "It is being landed." : "It waits for its turn to land.";
  const then = landing.reviewer
    ? `, and then goes to ${landing.reviewer} for review`
    : mustLand(task)
      ? ", and then lands"
      : "";
  return `Its change is being checked${then}. If the check fails, it goes back to ${task.to}.`;
}
