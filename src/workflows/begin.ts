// Sets a step going whose dependencies are complete.
import { resolve } from "node:path";
import { jsonIn } from "../base/answer.ts";
import { BridgeError } from "../base/errors.ts";
import { badInput, checkText } from "../base/input.ts";
import { HUMAN } from "../base/names.ts";
import { quoted, shorten } from "../base/text.ts";
import type { BoardEvent } from "../board/model/events.ts";
import type { Job, Run } from "../board/model/run.ts";
import { exceeds, type Level, type Task } from "../board/model/task.ts";
import { WORKFLOW } from "../board/model/workflow.ts";
import { roundOf } from "../board/tasks/calls.ts";
import { numberAt } from "../hosts/launch/stream.ts";
import { describeAttachments, readAttachments, storeAttachments } from "../runs/attachments.ts";
import { stepBriefing } from "../runs/briefing.ts";
import type { Grant } from "../runs/rights/grant.ts";
import { isWithin, realTarget } from "../settings/paths.ts";
import { boardViewOf } from "../store/board-store.ts";
import { findRun } from "../store/run-shards.ts";
import { thisProcess } from "../system/process-table.ts";
import { move } from "./changes.ts";
import { type Flow, taskOf } from "./flow.ts";
import { conditionsOf, type Step } from "./graph.ts";
import { isInPlace, lostWorkTree } from "./place.ts";
import { readOutcome, render } from "./render.ts";
import type { Move } from "./settle.ts";
import { changeStarted, readStarted } from "./started.ts";
import { fillGiven, fillList, isTrue } from "./template.ts";

export interface Beginning extends Move {
  /** Without its id, which is that of the commit. */
  run?: Omit<Run<string>, "id" | "chain">;
  grant?: Grant;
}

const IN_PLACE = { moved: (word: string) => word, folder: (path: string) => path };

/** Who takes a place among the runs for it, if anybody does. */
export function runnerOfStep({ spec, index, isOff }: Step, { started }: Flow): string | undefined {
  const assignment = started.assignments[index];
  return isOff ? undefined : spec.run ? WORKFLOW : assignment?.job && assignment.agent;
}

/** It does all that takes time, so that the commit need not. Throws if the step cannot begin. */
export async function beginningOf(step: Step, task: Task, flow: Flow): Promise<Beginning> {
  const { spec, givens } = step;
  const begun = (to: string, body: string, how?: "delivered" | "skipped"): BoardEvent => ({
    type: "step.begun",
    task: task.id,
    to,
    body,
    how,
  });
  for (const [condition, wanted] of conditionsOf(spec)) {
    if (isTrue(await render(condition, givens, flow, "person")) === wanted) continue;
    return { events: [begun(WORKFLOW, "", "skipped"), move(task, "skipStep", "")], progress: { state: "skipped" } };
  }
  if (spec.vote) return { events: [begun(WORKFLOW, ""), move(task, "countVotes", await tally(spec.vote, flow))] };

  const assignment = flow.started.assignments[step.index];
  const reader = assignment && assignment.agent !== HUMAN ? "agent" : "person";
  const body = checkText((await render(spec.prompt ?? spec.approval ?? "", givens, flow, reader)).trim(), "prompt");
  // As it stands now, since a resume may have granted more, and an end taken it back.
  const { mayRunCommands, isPersons } = spec.run ? readStarted(flow.copy, flow.supervisor.paths) : flow.started;
  const refusal = spec.run && !mayRunCommands && commandRefusal(step, flow.id, flow.supervisor.config.ceiling);
  if (refusal) return { events: [{ type: "step.paused", task: task.id, body: `${refusal.message} ${refusal.next}` }] };
  if (runnerOfStep(step, flow)) requireWorkTree(flow);
  const isInWorktree = flow.started.hasWorktree && (runnerOfStep(step, flow) || spec.snapshot);
  const { moved, folder } = isInWorktree ? await (await import("./worktree.ts")).enterWorktree(flow) : IN_PLACE;
  const notes = await snapshotBefore(step, task, flow);
  if (spec.approval !== undefined) {
    const asking = move(task, "askApproval", body, { reviewer: HUMAN });
    const progress = { state: "approval", detail: body, round: roundOf(task) + 1 } as const;
    return { events: [...notes, begun(WORKFLOW, ""), asking], progress };
  }
  const place = { project: task.project ?? "", items: [], depth: 1, queued: true as const, supervisor: thisProcess() };
  const asked = { task: task.id, from: task.from, subject: task.subject };
  if (spec.run) {
    const argv = fillList(spec.run, givens).map(moved);
    const cwd = folder(resolve(flow.started.cwd, fillGiven(spec.cwd ?? ".", givens)));
    const job = {
      ...asked,
      cwd,
      routes: [{ agent: WORKFLOW }],
      fallbackOn: [],
      nesting: 1,
      timeoutSeconds: spec.timeoutSeconds,
    };
    const line = commandLineOf(step);
    return {
      events: [...notes, begun(WORKFLOW, line)],
      run: { ...place, agent: WORKFLOW, workTree: moved(flow.started.workTree), permissions: "full", job },
      grant: { isPersons: true, command: { argv, cwd } },
      progress: { state: "running", detail: line },
    };
  }
  if (!assignment || body === "") throw badInput("Its prompt is empty.", "Correct the workflow.");
  const { agent, permissions, job } = assignment;
  const workTree = moved(assignment.workTree ?? "");
  if (!job)
    return { events: [...notes, begun(agent, body, "delivered")], progress: { state: "delivered", detail: agent } };
  const cwd = folder(job.cwd);
  const late = {
    cwd,
    session: await sessionOf(step, agent, flow),
    attachments: attachmentsOf(step, cwd, workTree, flow, moved),
  };
  const { store, config } = flow.supervisor;
  const briefing = await stepBriefing(
    { ...boardViewOf(store), actor: { name: agent }, project: task.project },
    store,
    config,
  );
  return {
    events: [...notes, begun(agent, checkText(body + briefing, "prompt"))],
    run: { ...place, agent, workTree, permissions, job: { ...job, ...asked, ...late } },
    grant: { isPersons },
    progress: { state: "running", detail: agent },
  };
}

/** For a workflow whose commands the person has not allowed. */
export function commandRefusal(step: Step, workflow: string, ceiling: Level): BridgeError | undefined {
  if (ceiling === "full") return undefined;
  const message = `${commandLineOf(step)} would run outside any sandbox, which is allowed only once the workflow is resumed from the CLI or under Needs you.`;
  const next = `The person can check it with \`agentbridge workflow resume ${workflow} --dry-run\`, and then leave out --dry-run.`;
  return new BridgeError("NOT_ALLOWED", message, next);
}

/** For showing it, and for nothing else. */
export function commandLineOf({ spec, givens }: Step): string {
  const words = fillList(spec.run ?? [], givens).map((word) =>
    /^[\w./=:@-]+$/.test(word) ? word : quoted(word, 1000),
  );
  return words.join(" ") + (spec.run && spec.cwd ? ` (in ${quoted(fillGiven(spec.cwd, givens), 200)})` : "");
}

function requireWorkTree({ id, started }: Flow): void {
  if (!isInPlace(started)) throw lostWorkTree(id, started);
}

async function snapshotBefore({ spec, index, name }: Step, task: Task, flow: Flow): Promise<BoardEvent[]> {
  const { started, supervisor } = flow;
  const mayWrite = spec.run !== undefined || exceeds(started.assignments[index]?.permissions ?? "plan", "plan");
  const isBaseline = started.autoRollback && !started.hasWorktree && mayWrite && !started.rollbackTo;
  const isAskedFor = spec.snapshot ?? (started.snapshots && mayWrite);
  if (!isBaseline && !isAskedFor) return [];
  requireWorkTree(flow);
  const { snapshotOf } = await import("./snapshots.ts");
  const id = await snapshotOf(
    started.workTree,
    `Workflow ${flow.id}, before ${name}`,
    supervisor,
    isAskedFor,
    flow.worktree,
  );
  if (isBaseline) flow.started = changeStarted(flow.copy, { rollbackTo: id }, supervisor.paths);
  return [
    { type: "task.noted", task: task.id, kind: "snapshot", body: `Snapshot ${id} has the work tree before this step.` },
  ];
}

/** A step that names itself starts a new session in its first round. */
async function sessionOf({ spec }: Step, agent: string, flow: Flow): Promise<Job["session"]> {
  const [earlier] = flow.graph.byId.get(spec.session ?? "") ?? [];
  const id = earlier && (await taskOf(flow, earlier))?.step?.run;
  const run = id ? await findRun(flow.supervisor.store, id) : undefined;
  if (run?.conversation && run.agent === agent) return { id: run.conversation, isFork: spec.fork };
  if (!earlier || spec.session === spec.id) return undefined;
  throw badInput(`The step ${spec.session} has left no session of ${agent}.`, "Correct the workflow.");
}

/** Read only now, as an earlier step may have made them. An agent may have made them symlinks, too. */
function attachmentsOf(
  { spec, givens }: Step,
  cwd: string,
  workTree: string,
  { supervisor }: Flow,
  moved: (path: string) => string,
): Job["attachments"] {
  const paths = fillList(spec.attach ?? [], givens).map((path) => resolve(cwd, moved(path)));
  const outside = paths.find((path) => !isWithin(realTarget(path), workTree));
  if (outside) throw badInput(`The attachment ${quoted(outside, 200)} is outside ${workTree}.`, "Copy it there.");
  const files = readAttachments(paths);
  const attachments = describeAttachments(files);
  if (attachments) storeAttachments(files, attachments, supervisor.paths.data);
  return attachments;
}

/** The result that most ballots choose by its number. Of equals, the first. */
async function tally({ among, ballots }: { among: string; ballots: string }, flow: Flow): Promise<string> {
  const outcomesOf = (id: string) =>
    Promise.all((flow.graph.byId.get(id) ?? []).map((step) => readOutcome(step, flow)));
  const choices = (await outcomesOf(ballots)).map(({ result }) => numberAt(jsonIn(result)?.value, "choice"));
  const answers = await outcomesOf(among);
  const [winner] = answers
    .map(({ result }, index) => ({ result, votes: choices.filter((choice) => choice === index + 1).length }))
    .filter(({ result }) => result !== "")
    .sort((a, b) => b.votes - a.votes);
  if (winner) return winner.result;
  throw badInput(
    `No step of ${among} has given an answer.`,
    answers.map(({ error }) => `\n${shorten(error, 500)}`).join(""),
  );
}
