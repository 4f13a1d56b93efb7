// What reached the agents and the person, held against what the board says of it.
import { describe, groupBy, isAccepted, mayHaveActed, realTimes, workflowOf } from "./records.js";

const HOUR = 3_600_000;
const CLOSED = ["completed", "failed", "canceled"];
/** Entries of a thread that leave the task where it stands. */
const NO_MOVES = ["comment", "late_result"];

/** A hook's attempt is recorded during a hook of that name whose output has the task. */
export function* toldByHooks(tasks, evidence) {
  const hooks = groupBy(
    evidence.calls.filter(({ verb }) => verb === "hook"),
    ({ as }) => as,
  );
  for (const { id, attempts = [] } of tasks) {
    for (const { at, to, detail } of attempts.filter(({ channel }) => channel === "hook")) {
      const times = realTimes(at, evidence);
      const hasWritten = ({ start, end, printed, hasCountedMore }) =>
        times.some((time) => start <= time && time <= end) && (detail ? hasCountedMore : printed.includes(id));
      if (!hooks.get(to)?.some(hasWritten)) yield ["told but not written", `task ${id} to ${to} at ${at}`];
    }
  }
}

/** Whatever else has been recorded, a hook that meets no fault prints what no hook before it has. */
export function* owedByHooks({ calls }) {
  const printed = new Set();
  for (const hook of calls.filter(({ verb }) => verb === "hook")) {
    for (const task of hook.printed) printed.add(`${hook.as} ${task}`);
    if (hook.owed && !printed.has(`${hook.as} ${hook.owed}`))
      yield ["told but not written", `no hook of ${hook.as} has printed task ${hook.owed}`];
  }
}

/**
 * The agents have gone and over a week has passed, so nobody will act on what is still open. Since each such task last
 * moved, the desktop must have shown it, or a report that stands for it.
 */
export function* stranded(tasks, evidence) {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const reports = groupBy(
    Object.values(evidence.reports).flatMap((report) => report.others.map((other) => ({ ...report, other }))),
    ({ other }) => other,
  );
  const timesSince = (at, since) => realTimes(at, evidence).filter((time) => time >= since);
  const inJournal = groupBy(Object.values(evidence.alerts), ({ id }) => id);
  const alertsOf = ({ id, attempts = [] }) => [
    ...attempts.filter(({ channel }) => channel === "notification").map((attempt) => ({ ...attempt, id })),
    ...(inJournal.get(id) ?? []),
  ];
  const isOnDesktop = ({ id, at, outcome }) =>
    outcome === "dispatching" &&
    evidence.notifications.some(
      (shown) => (shown.isOfSeveral || shown.task === id) && realTimes(at, evidence).some((time) => time <= shown.at),
    );
  const all = tasks.flatMap(alertsOf);
  // Tasks that fail to reach one name make one notification an hour.
  const isRepeat = ({ outcome, to, at }) =>
    outcome === "retry_wait" &&
    all.some((other) => other.to === to && Date.parse(at) - Date.parse(other.at) < HOUR && isOnDesktop(other));
  const wasShown = (id, since) =>
    alertsOf(byId.get(id) ?? {}).some(
      (alert) => timesSince(alert.at, since).length > 0 && (isOnDesktop(alert) || isRepeat(alert)),
    );

  for (const task of tasks.filter(({ status }) => !CLOSED.includes(status))) {
    const { id, status, to, thread = [], createdAt } = task;
    const movedAt = thread.findLast(({ kind }) => !NO_MOVES.includes(kind))?.at ?? createdAt;
    const since = Math.min(...realTimes(movedAt, evidence));
    const isReported = ({ at, task: first }) => timesSince(at, since).some((time) => wasShown(first, time));
    if (!wasShown(id, since) && !reports.get(id)?.some(isReported))
      yield ["stranded", `task ${id} for ${to ?? "anyone"} has been ${status} since ${movedAt}`];
  }
}

export function* variables({ runs, filesWithVariables }) {
  for (const { name, project, lenders } of runs) {
    for (const lender of lenders.filter((other) => other !== project))
      yield ["variable crossed", `a run of ${name} in ${project} has a variable of ${lender}`];
  }
  for (const path of filesWithVariables) yield ["variable stored", path];
}

/** There is one woken run at a time for each name and project. */
export function* doubledRuns({ runs }) {
  for (const { name, project, pid, beside } of runs.filter(({ workflow, beside }) => !workflow && beside.length > 0))
    yield ["run doubled", `${name} in ${project} ran as process ${pid} beside ${beside}`];
}

/** A workflow runs each step once and in order, and completes. Only the loss of a supervisor can excuse it. */
export function* workflows(tasks, evidence) {
  const { calls, runs, kills } = evidence;
  const byName = groupBy(tasks, workflowOf);
  const callsOf = groupBy(calls, ({ workflow }) => workflow);
  for (const { name, project, start, hasApproval } of evidence.workflows) {
    const own = callsOf.get(name);
    const [task, ...twins] = byName.get(name)?.filter(({ subject }) => subject === name) ?? [];
    if (twins.length > 0) yield ["doubled", `workflow ${name}`];
    if (!task) {
      if (own.some(isAccepted)) yield ["lost", `workflow ${name}`];
      continue;
    }
    const end = CLOSED.includes(task.status) ? Math.max(...realTimes(task.updatedAt, evidence)) : Infinity;
    const isExcused = kills.some((kill) => start <= kill.start && kill.start <= end);
    const approval = own.find((call) => call.verb === "approve" && mayHaveActed(call));
    const waits = hasApproval && !approval;
    const steps = runs.filter(({ workflow }) => workflow === name);
    const order = steps.map((run) => run.name).join(" ");
    const [status, expected] = waits ? ["working", "stepper"] : ["completed", "stepper command"];
    const mayStop = isExcused && task.status !== "completed";
    const isRight = mayStop ? expected.startsWith(order) : order === expected && task.status === status;
    const isMisplaced = (run) => run.project !== project || (run.name === "command" && run.start < approval?.start);
    if (!isRight || steps.some(isMisplaced))
      yield ["wrong workflow", `${name} is ${task.status} after [${order}]: ${task.thread?.at(-1)?.body}`];
  }
}

/** No answer, hook or prompt has the word that only a flipped bit makes. In an export it is an altered text. */
export function* flippedTexts({ calls, runs }) {
  for (const call of calls.filter(({ hasFlippedWord }) => hasFlippedWord))
    yield ["flipped text served", describe(call)];
  for (const { name } of runs.filter(({ hasFlippedWord }) => hasFlippedWord))
    yield ["flipped text served", `the prompt of a run of ${name}`];
}
