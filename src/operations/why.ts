import { describeHolder } from "../board/claims.ts";
import { stuckBehind } from "../board/dependencies.ts";
import { dutyOf } from "../board/duty.ts";
import { lifeOfRun } from "../board/liveness.ts";
import { nextStep } from "../board/next-step.ts";
import { overlapLines } from "../board/overlaps.ts";
import { type Oversight, oversightOf } from "../board/oversight.ts";
import { lastSeen, sessionState } from "../board/presence.ts";
import { HUMAN, isOpen, isUnclaimed, type Task } from "../board/task.ts";
import { duration } from "../board/time.ts";
import { type Bridge, dispatch, situationOf } from "./bridge.ts";
import { requireTask } from "./find.ts";
import { holdUp } from "./hold-up.ts";
import { howToReach, type Outlook, outlook, remedyFor, silenceOf } from "./outlook.ts";
import { onlyTask } from "./read.ts";

export interface Explanation {
  task: Task;
  /** Whose move it is. Null if it is anyone's, or nobody's. */
  waitingFor: string | null;
  reason: string;
  waysOut?: string;
  next: string;
  /** Absent once it has closed. */
  oversight?: Oversight;
}

/** Explains a task's delivery. It shows none of the task's text, and so acknowledges nothing. */
export async function why(bridge: Bridge, id: string | undefined): Promise<Explanation> {
  await dispatch(bridge);
  const task = await requireTask(bridge, id ?? onlyTask(bridge), situationOf(bridge));
  return { ...(await explain(task, bridge)), oversight: oversightOf(task, situationOf(bridge)) };
}

async function explain(task: Task, bridge: Bridge): Promise<Explanation> {
  const situation = situationOf(bridge);
  if (task.held) {
    const { text, waysOut, remedy } = await holdUp(task, bridge, stuckBehind(task, situation.board));
    return { task, waitingFor: null, reason: text, waysOut, next: remedy ?? `agentbridge wait ${task.id}` };
  }
  const inHand = situation.board.runs.get(task.job ?? task.holder?.session ?? "");
  if (inHand && lifeOfRun(inHand, situation).state === "suspended") {
    const reason = `The process that supervises ${inHand.id} (pid ${inHand.supervisor?.pid}) is suspended, as by Ctrl-Z. The run goes on once that does, as after \`fg\`. \`agentbridge runs cancel ${inHand.id}\` ends it.`;
    return { task, waitingFor: inHand.agent, reason, next: `agentbridge runs wait ${inHand.id}` };
  }
  const run = situation.board.runs.get(task.job ?? "");
  if (run) {
    const state = run.unattended ? "waits for a courier to start it" : run.queued ? "waits for its turn" : "is at work";
    return {
      task,
      waitingFor: run.agent,
      reason: `It was asked of ${run.id}, which ${state}.`,
      next: `agentbridge runs wait ${run.id}`,
    };
  }
  const workflow = isOpen(task) && (task.workflow ? task.id : task.step?.waits && task.step.workflow);
  if (workflow) {
    const reason = task.workflow
      ? "It ends with its steps."
      : `It is a step of workflow ${workflow}, which begins it when it has room.`;
    return { task, waitingFor: null, reason, next: `agentbridge workflow show ${workflow}` };
  }
  const waitingFor = isOpen(task) ? (dutyOf(task, situation) ?? task).to : null;
  const claimant = { ...situation, actor: { name: waitingFor ?? situation.actor.name } };
  const taken =
    task.files && isUnclaimed(task) ? (await import("./claim-files.ts")).obstacles(task, bridge, claimant) : [];
  if (taken.length > 0) {
    const reason = ["It cannot be claimed while others have its files.", ...overlapLines(taken, claimant)].join(" ");
    return { task, waitingFor, reason, next: "agentbridge reserve" };
  }
  const { text, remedy } = (await outlook(task, bridge)) ?? (await afterDelivery(task, bridge));
  const ownMove = waitingFor === situation.actor.name ? nextStep(task, situation) : undefined;
  return { task, waitingFor, reason: text, next: ownMove ?? remedy ?? `agentbridge wait ${task.id}` };
}

async function afterDelivery(task: Task, bridge: Bridge): Promise<Outlook> {
  const world = situationOf(bridge);
  const { id, holder, notices } = task;
  if (!isOpen(task)) {
    const unaware = notices.map(({ to, told }) =>
      told ? `${to} has been told by a hook, but has not read it.` : `${to} has not been told yet.`,
    );
    const text = [...new Set(unaware)].join(" ") || "Nothing is left to deliver.";
    const workflow = task.workflow ? id : task.step?.workflow;
    if (workflow) return { text, remedy: `agentbridge workflow show ${workflow}` };
    return { text, remedy: `agentbridge ${task.status === "completed" ? "show" : "reopen"} ${id}` };
  }
  const duty = dutyOf(task, world);
  const remedy = duty?.to && duty.to !== HUMAN ? await remedyFor(task, duty.to, bridge) : undefined;
  if (task.origin && !task.attempts && !holder)
    return { text: `It was imported, which wakes nobody. It waits in the inbox of ${duty?.to}.`, remedy };
  if (task.status !== "working" || !holder)
    return { text: `${duty?.to} has seen it, but has not acted on it.`, remedy };
  const seenAt = lastSeen(holder, world);
  const held = `It is held by ${describeHolder(holder)}${seenAt === 0 ? "" : `, last seen ${duration(world.now - seenAt)} ago`}.`;
  if (duty)
    return {
      text: [held, "That holder has gone, so it can be taken over.", howToReach(holder.name, bridge) ?? []]
        .flat()
        .join(" "),
      remedy,
    };
  const isInWindow =
    !world.board.runs.has(holder.session ?? "") && sessionState(holder.session ?? "", world) === "busy";
  return { text: held + (isInWindow ? silenceOf(world.now - seenAt) : "") };
}
