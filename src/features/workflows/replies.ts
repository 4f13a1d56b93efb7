import { commandOf, suggest } from "../../base/suggestion.ts";
import { count, oneLine, quoted, quotedBlock, shorten } from "../../base/text.ts";
import { holdText } from "../../board/landing/wording.ts";
import { isOpen, type Task } from "../../board/model/task.ts";
import { hasCode, isPausedStep, WORKFLOW, worktreeNote } from "../../board/model/workflow.ts";
import { wayToApprove } from "../../board/tasks/next-step.ts";
import { inWords } from "../../board/tasks/status-words.ts";
import type { Context } from "../../context/context.ts";
import { age, place, quiet, statusCell, statusText } from "../../replies/cells.ts";
import type { Reply, Table } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import { fillGiven, fillList } from "../../workflows/template.ts";
import { outcomeOf } from "../items/at-rest.ts";
import { textOf } from "../items/read.ts";
import { eachJson } from "../items/task-json.ts";
import type { Prepared } from "./start.ts";
import { nameOf, roundOf, stateOf, stepJson } from "./step-json.ts";
import type { Listing, WorkflowTask, WorkflowView } from "./workflows.ts";

const PAUSED = { text: "paused", tone: "attention" } as const;
const MAX_ROWS = 60;
const MAX_TEXT_CHARACTERS = 16_000;

export function approvalCommand(task: string, round: number): string {
  return commandOf(wayToApprove(task, round));
}

/** Its result, or why it has none. */
export async function endingOf(task: Task, context: Context): Promise<string> {
  if (isOpen(task)) return "";
  return textOf(
    context,
    task.result ?? task.thread?.findLast(({ kind }) => kind === "fail" || kind === "cancel")?.body ?? "",
  );
}

/** Such as `2 of 5 steps complete, 1 failed, 2 skipped`. */
function tallyOf(steps: Task[]): string {
  const having = (state: string) => steps.filter((step) => stateOf(step) === state).length;
  const others = ["failed", "skipped"].flatMap((state) => (having(state) > 0 ? `${having(state)} ${state}` : []));
  return [`${having("completed")} of ${count(steps.length, "step")} complete`, ...others].join(", ");
}

export async function workflowReply(
  { task, steps, isInterrupted }: WorkflowView,
  context: Context,
  { full = false } = {},
): Promise<Reply<Shape<"Workflow">>> {
  // Of a long one, what needs a look.
  const shown =
    full || steps.length <= MAX_ROWS
      ? steps
      : steps.filter((step) => !["completed", "skipped", "waiting"].includes(stateOf(step))).slice(0, MAX_ROWS);
  const rows = shown.map((step) => {
    const state = step.held ? stateOf(step) : statusText(step);
    const cell = step.held ? quiet(state) : statusCell(step);
    const name = `${nameOf(step)}${roundOf(step) > 1 ? `, round ${roundOf(step)}` : ""}`;
    return {
      words: [name, step.id, state, step.to === WORKFLOW ? "" : (step.to ?? ""), step.runId ?? ""],
      cell,
    };
  });
  const table: Table = {
    header: ["STEP", "TASK", "STATUS", "AGENT", "RUN"],
    rows: rows.map(({ words, cell }) => words.map((word, column) => (column === 2 ? cell : word))),
    plain: rows.map(({ words: [name, id, ...rest] }) => `${name} (task ${id}): ${rest.filter(Boolean).join(", ")}`),
  };
  const ending = await endingOf(task, context);
  const block = ending && quotedBlock(full ? ending : shorten(ending, MAX_TEXT_CHARACTERS));
  const asking = steps.find(({ status }) => status === "review_requested");
  const paused = steps.find(isPausedStep);
  const isStopped = task.status === "failed" || task.status === "canceled";
  const isCut = !full && (shown.length < steps.length || ending.length > MAX_TEXT_CHARACTERS);
  return {
    parts: [
      `Workflow ${task.id} ${quoted(task.subject)}${place(task.project)} is ${paused ? "paused" : inWords(task.status)}: ${tallyOf(steps)}.`,
      ...(rows.length > 0 ? [table] : []),
      ...shown.flatMap((step) => (worktreeNote(step) ? `${nameOf(step)}: ${oneLine(worktreeNote(step) ?? "")}` : [])),
      ...(task.landing?.round ? [await outcomeOf(task, context)] : []),
      ...(isInterrupted ? ["The process that was running it has gone."] : []),
      ...(asking ? [`Task ${asking.id} waits for the approval of ${asking.reviewer}.`] : []),
      ...(paused ? [oneLine(await textOf(context, holdText(paused)))] : []),
      ...(block ? [`${isStopped ? "Why" : "Its result"}:\n${block}`] : []),
    ],
    more: isCut ? `Some of it is left out: \`agentbridge workflow show ${task.id} --full\`.` : undefined,
    next: isInterrupted
      ? suggest("workflow resume", task.id)
      : asking
        ? suggest("show", asking.id)
        : isOpen(task) && !paused
          ? suggest("wait", task.id)
          : undefined,
    json: async () => ({
      ...summaryJson(task, paused !== undefined),
      result: task.status === "completed" ? ending : null,
      error: isStopped ? { code: task.status === "failed" ? "FAILED" : "ABORTED", message: ending } : undefined,
      ...(hasCode(task) && { hasCode: true }),
      interrupted: isInterrupted,
      steps: await eachJson(steps, (step) => stepJson(step, context)),
    }),
  };
}

function summaryJson(
  { id, workflow, status, subject, from, project, createdAt, updatedAt }: WorkflowTask,
  paused: boolean,
) {
  const ok = status !== "failed" && status !== "canceled";
  return { ok, workflowId: id, name: workflow.name, status, paused, subject, from, project, createdAt, updatedAt };
}

export function planReply({ graph, started }: Prepared): Reply {
  const { name } = graph.source.spec;
  const steps = graph.steps.map(({ name, spec, after, index, isOff, loop, givens }) => {
    const { agent = null, permissions = null, job } = started.assignments[index] ?? {};
    const kind = spec.run
      ? "run"
      : spec.vote
        ? "vote"
        : spec.approval !== undefined
          ? "approval"
          : job || isOff
            ? "prompt"
            : "delivered";
    return {
      ...{
        id: name,
        kind,
        agent,
        permissions,
        skipped: isOff,
        command: spec.run ? fillList(spec.run, givens) : null,
        cwd: spec.cwd ? fillGiven(spec.cwd, givens) : null,
      },
      after: after.map((other) => graph.steps[other]?.name ?? ""),
      loop: loop ? { to: spec.loop?.to, max: loop.max } : null,
    };
  });
  const rows = steps.map(({ id, kind, agent, permissions, skipped, command, cwd, after, loop }) => [
    id,
    skipped
      ? "skipped"
      : command
        ? `runs ${oneLine(JSON.stringify(command))}${cwd ? ` in ${quoted(cwd)}` : ""}`
        : agent
          ? `${agent}, ${permissions}${kind === "delivered" ? ", delivered" : ""}`
          : kind,
    after.join(", "),
    loop && !skipped ? `back to ${loop.to}, at most ${count(loop.max, "time")}` : "",
  ]);
  const plain = rows.map(
    ([id, what, after, loop]) => `${id}: ${[what, after && `after ${after}`, loop].filter(Boolean).join("; ")}`,
  );
  const rollback = started.hasWorktree
    ? " They work in a worktree, which lands if it succeeds."
    : started.autoRollback
      ? " The work tree is saved first, to go back to if it fails."
      : "";
  return {
    parts: [
      `${name} has ${count(steps.length, "step")}, in ${started.cwd}.${rollback} Nothing was started.`,
      { header: ["STEP", "DOES", "AFTER", "LOOP"], rows, plain },
    ],
    json: () => ({ ok: true, dryRun: true, name, autoRollback: started.autoRollback, steps }),
  };
}

export function listingReply(
  { files, started, paused }: Listing,
  limit = Number.POSITIVE_INFINITY,
): Reply<Shape<"Workflows">> {
  const shown = started.slice(0, limit);
  const sourceOf = ({ scope, replacesBuiltIn }: Listing["files"][number]) =>
    replacesBuiltIn ? `${scope}, in place of the built-in` : scope;
  const available: Table = {
    header: ["NAME", "FROM", "WHAT"],
    rows: files.map((file) => [file.name, quiet(sourceOf(file)), oneLine(file.description)]),
    plain: files.map((file) => `${oneLine(file.name)} (${sourceOf(file)}): ${oneLine(file.description)}`),
  };
  const begun: Table = {
    header: ["ID", "STATUS", "AGO", "WORKFLOW"],
    rows: shown.map((task) => [
      task.id,
      paused.has(task.id) ? PAUSED : statusCell(task),
      quiet(age(task.createdAt)),
      oneLine(task.subject),
    ]),
    plain: shown.map(
      ({ id, status, subject }) =>
        `Workflow ${id} ${quoted(subject)}: ${paused.has(id) ? PAUSED.text : inWords(status)}`,
    ),
  };
  return {
    parts: [available, ...(shown.length > 0 ? ["", begun] : [])],
    more: shown.length < started.length ? `${started.length - shown.length} more: raise --limit.` : undefined,
    json: () => ({
      available: files,
      workflows: shown.map((task) => summaryJson(task, paused.has(task.id))),
      total: started.length,
    }),
  };
}
