import { suggest } from "../../base/suggestion.ts";
import { count, firstFew, oneLine, quoted, quotedBlock, shorten } from "../../base/text.ts";
import { duration, HOUR, waitingTime } from "../../base/time.ts";
import { blockedBy, namedTasks } from "../../board/inbox/dependencies.ts";
import { leftOutText, type Run, type RunStatus, statusOfRun, tasksOfRun, usageOf } from "../../board/model/run.ts";
import { costText, tokensOf, type Usage } from "../../board/model/usage.ts";
import type { Context } from "../../context/context.ts";
import { place } from "../../replies/cells.ts";
import { pressureText } from "../../replies/pressure.ts";
import type { Cell, Reply, Tone } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import type { RunFailureJson, RunResultJson } from "../../results/runs.ts";
import { holdOnAgent } from "../../settings/limits.ts";
import { resultJson, runDetailsJson, runSummaryJson } from "./run-json.ts";
import { asSeen, type RunTree, type SeenRun, showRun } from "./runs.ts";

/** Hosts cut a tool's output at about 30,000 characters, and would cut our next step off with it. */
const MAX_TEXT_CHARACTERS = 24_000;
const MAX_CHILDREN = 50;
/** Two texts do not share this much by chance. */
const TELLING_CHARACTERS = 40;

const TONES: Record<RunStatus, Tone> = {
  queued: "attention",
  running: "busy",
  completed: "good",
  failed: "bad",
  lost: "bad",
  canceled: "quiet",
};

export function runStatusCell(run: SeenRun): Cell {
  if (run.isSuspended) return { text: "suspended", tone: "attention" };
  if (run.asking) return { text: "asking", tone: "attention" };
  return { text: statusOfRun(run), tone: TONES[statusOfRun(run)] };
}

export function usageText(usage: Usage): string {
  const { inputTokens, outputTokens } = usage;
  const tokens = (inputTokens ?? outputTokens) === undefined ? [] : count(tokensOf(usage), "token");
  return [tokens, costText(usage) ?? []].flat().join(", ");
}

export function elapsed(ms: number): string {
  return ms < 10_000 ? `${(ms / 1000).toFixed(1)}s` : duration(ms);
}

/** Such as `run-3 of codex completed in 4.1s (120 tokens).` */
export function headline(run: SeenRun): string {
  const { runId, agent, status, durationMs, workedMs } = runSummaryJson(run);
  const usage = usageText(usageOf(run));
  const state = run.isSuspended ? "suspended" : status;
  const asks = run.asking ? ` ${askingText(run.asking.task)}` : "";
  if (!run.end) return `${runId} of ${agent} is ${state}, ${elapsed(durationMs)} after it was asked.${asks}`;
  const verb = status === "completed" || status === "failed" ? status : `was ${status}`;
  return `${runId} of ${agent} ${verb}${workedMs === null ? "" : ` after ${elapsed(workedMs)}`}${usage && ` (${usage})`}.`;
}

function askingText(task: string): string {
  return `It waits for the person to allow or deny something: \`agentbridge show ${task}\`.`;
}

/** What a caller must know beside the answer. */
export function remarks({ runId, taskId, fallback, truncated, worktree, leftOut, denied }: RunResultJson): string[] {
  return [
    ...(fallback?.failures.map(
      ({ agent, code, message }) => `It fell back from ${agent} (${code}: ${quoted(message)})`,
    ) ?? []),
    ...(truncated ? [`The answer is cut at 512 KiB. The rest went to the log of ${runId}.`] : []),
    ...(leftOut ? [`It ${leftOutText(leftOut)}`] : []),
    ...(denied ? [`It was denied ${count(denied.length, "call")}:\n${quotedBlock(denied.join("\n"))}`] : []),
    ...(worktree ? changeLines(worktree, taskId) : []),
  ];
}

function changeLines(
  { path, files, notInPatch }: NonNullable<RunResultJson["worktree"]>,
  task: string | null,
): string[] {
  const named = (file: string) => (file === ".git" ? "what it did in git, such as commits" : quoted(file));
  return [
    `It has changed ${firstFew(files, 5, (file) => quoted(file)) || "files"} in ${path}`,
    ...(files.length > 0
      ? [
          `\`agentbridge diff ${task}\` shows the change. \`agentbridge land ${task}\` takes it over, unless it was sent to land.`,
        ]
      : []),
    ...(notInPatch.length > 0 ? [`Only in that folder: ${firstFew(notInPatch, 5, named)}`] : []),
  ];
}

export function failureText({ code, message, tail, retryAfterMs }: RunFailureJson): string {
  const wait = retryAfterMs
    ? ` Try again in ${retryAfterMs < HOUR ? elapsed(retryAfterMs) : waitingTime(retryAfterMs)}.`
    : "";
  const isNews = tail !== "" && oneLine(tail) !== message;
  const cause = `${code}: ${messageText({ message, tail })}${wait}`;
  return [cause, ...(isNews ? ["Its last output:", quotedBlock(tail)] : [])].join("\n");
}

/** A message that the host has given is in its last output too, though either may have been cut. Ours is not. */
export function messageText({ message, tail = "" }: { message: string; tail?: string }): string {
  const [line, output] = [oneLine(message), oneLine(tail)];
  const ends = [line.slice(0, TELLING_CHARACTERS), line.slice(-TELLING_CHARACTERS)];
  return ends.some((end) => output.includes(end)) ? quoted(message) : line;
}

/** A run's outcome for another agent, whose own user did not write it. */
export async function outcomeReply(run: Run, context: Context, { full = false } = {}): Promise<Reply> {
  const result = await resultJson(run, context);
  const block = result.text === "" ? "" : quotedBlock(result.text);
  const isCut = !full && block.length > MAX_TEXT_CHARACTERS;
  const answer = block && `${run.agent} answered:\n${isCut ? shorten(block, MAX_TEXT_CHARACTERS) : block}`;
  const rest = `The answer has ${result.text.length} characters: \`agentbridge runs show ${run.id} --full\`.`;
  return {
    parts: [
      headline(asSeen(run, context)),
      ...remarks(result),
      answer || [],
      result.error ? failureText(result.error) : [],
    ].flat(),
    more: isCut ? rest : result.error?.next,
    next: run.end ? undefined : suggest("runs wait", run.id),
    json: () => result,
  };
}

export function dispatchedReply(run: Run, context: Context): Reply<RunResultJson> {
  const lead = `Dispatched ${run.id} to ${run.agent}${place(run.project || null)}, at the ${run.permissions} level.`;
  const task = context.store.state.tasks.get(run.job?.task ?? "");
  const start = task?.held
    ? [`It starts after ${namedTasks(blockedBy(task))}.`]
    : run.unattended && !run.parent
      ? ["This command cannot start it from a sandbox; the next agentbridge hook or MCP server does."]
      : [];
  const hold = holdOnAgent(run.agent, context);
  const later = hold ? [`Nothing starts now, as ${hold.detail}. The task waits for that.`] : [];
  return {
    parts: [`${lead} Its result will come to your inbox, as task ${run.job?.task}.`, ...start, ...later],
    next: hold && task ? suggest("wait", task.id) : suggest("runs wait", run.id),
    json: async () => ({ ...(await resultJson(run, context)), ok: true }),
  };
}

export async function showRunReply(
  context: Context,
  id: string,
  options: { full?: boolean },
): Promise<Reply<Shape<"Run">>> {
  const details = await showRun(context, id);
  const { run, children, totalUsage, artifacts, isKept } = details;
  const { parts, more, next } = await outcomeReply(run, context, options);
  const { from, subject, cwd, permissions, model, sessionId } = runSummaryJson(run);
  const fields = Object.entries({
    [from ? "Asked" : "Woken"]: from
      ? `by ${from}: ${quoted(subject ?? "")}`
      : "by the board, for work that waited for it",
    Task: tasksOfRun(run).join(", "),
    Folder: `${cwd}, at the ${permissions} level`,
    Machine: run.machine && `${run.machine}, which has its output and its session`,
    Model: model,
    Account: run.end?.last?.account,
    Session: sessionId,
    Context: run.context && `${pressureText(run.context)} in use`,
    Parent: run.parent,
    "Took over from": run.takenOverFrom,
    "Fell back to": details.leftTo,
    "With its children": children.length > 0 && usageText(totalUsage),
    Kept: isKept && "yes",
  }).flatMap(([label, value]) => (value ? [[label, oneLine(value)]] : []));
  const rows = [
    ...fields,
    ...artifacts.map(({ path, bytes }) => ["File", `${oneLine(path)} (${count(bytes, "byte")})`]),
  ];
  const [lead = "", ...outcome] = parts;
  return {
    parts: [
      lead,
      { rows, plain: rows.map((row) => row.join(": ")) },
      ...treeLines(children, "").slice(0, MAX_CHILDREN),
      ...outcome,
    ],
    more: run.end?.error ? undefined : more,
    next,
    json: () => runDetailsJson(details, context),
  };
}

function treeLines(trees: RunTree[], indent: string): string[] {
  return trees.flatMap(({ run, children }) => [`${indent}- ${headline(run)}`, ...treeLines(children, `${indent}  `)]);
}
