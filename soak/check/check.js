// Holds what the callers were told against what is stored at the end. It imports nothing from outside this folder, so
// it shares no mistake with the program.
import { doubledRuns, flippedTexts, owedByHooks, stranded, toldByHooks, variables, workflows } from "./delivery.js";
import {
  describe,
  groupBy,
  isAccepted,
  isOfLostRun,
  isOfUnseen,
  mayHaveActed,
  outcomeOf,
  realTimes,
  workflowOf,
} from "./records.js";

/** Far below what a server would gain by keeping anything for each call or each task of a full run. */
const MAX_GROWTH_BYTES = 4 * 1024 * 1024;
/** A task keeps only its latest claims and receipts. */
const KEPT_ATTEMPTS = 30;
const ENDS_A_CLAIM = ["done", "fail", "release", "review"];
/** The status that each kind of entry leaves, once every holder has let go. */
const STATUS_AFTER = {
  ...{ result: "completed", approve: "completed", fail: "failed", cancel: "canceled" },
  ...{ question: "input_required", review: "review_requested", changes: "changes_requested" },
};
/** What the program may rightly write to its log of faults. */
const CAUSED_BY_THE_SOAK = [
  /ENOSPC/,
  /The journal \S+ is damaged/,
  /^reading \S+\/(board|archive\/[\w-]+)\.json: /,
  // After a jump of the clock, a file that is still being written looks old enough to be swept up.
  /ENOENT.* rename \S+\.tmp'/,
];
const ENDINGS = ["result", "approve", "fail", "cancel"];

/** Returns a `{ rule, detail }` for each broken promise. */
export function check(evidence) {
  const { calls, boards } = evidence;
  const byTask = groupBy(calls, ({ task }) => task);
  const findings = [
    ...[answers, reads].flatMap((rule) => [...rule(byTask, evidence)]),
    ...[processes, memory, owedByHooks, variables, doubledRuns, flippedTexts].flatMap((rule) => [...rule(evidence)]),
  ];
  for (const [place, tasks] of Object.entries(boards)) {
    const sent = tasks.filter((task) => !workflowOf(task));
    const ofBoard = [
      ...[writes, claims, statuses].flatMap((rule) => [...rule(sent, evidence, byTask)]),
      ...[receipts, toldByHooks, stranded, workflows].flatMap((rule) => [...rule(tasks, evidence, byTask)]),
    ];
    for (const [rule, detail] of ofBoard) findings.push([rule, `${detail}, in ${place}`]);
  }
  return findings.map(([rule, detail]) => ({ rule, detail }));
}

/**
 * A call may fail by losing a race for a task, by repeating a step that had got through, while the disk is full, or
 * because the soak has destroyed what it needs, and in no other way.
 */
function* answers(byTask, evidence) {
  const { calls, outages, kills } = evidence;
  for (const call of calls.filter(({ error }) => error)) {
    const isRefusal = ["CONFLICT", "NOT_ALLOWED"].includes(call.error);
    const isRace = isRefusal && ["claim", "done", "fail", "release"].includes(call.verb);
    const isItsFirstTry = (other) =>
      other.as === call.as && other.verb === call.verb && outcomeOf(other) === "in doubt" && other.end <= call.start;
    const isRepeat = isRefusal && (byTask.get(call.task).some(isItsFirstTry) || isOfLostRun(call, evidence));
    const isDiskFull =
      ["STORE_UNAVAILABLE", "MAYBE_STORED"].includes(call.error) &&
      (call.mark || call.verb === "claim") &&
      outages.some(({ start, end }) => call.start <= end && call.end >= start);
    const isDestroyed =
      (call.error === "NOT_FOUND" && call.isOfDestroyed) ||
      (call.workflow && kills.some(({ start }) => call.start <= start && start <= call.end));
    const isUnread = isOfUnseen(call) && mayHaveLostReceipt(call, byTask.get(call.task), evidence);
    if (!isRace && !isRepeat && !isDiskFull && !isDestroyed && !isUnread)
      yield ["unexpected error", `${describe(call)} gave ${call.error}: ${call.message}`];
  }
}

/** The receipt of a `show` is stored after its reply, so a kill or a full disk can come between the two. */
function mayHaveLostReceipt(call, ofTask, { outages, serverKills }) {
  const show = ofTask.findLast(({ as, verb, end }) => as === call.as && verb === "show" && end <= call.start);
  return show && [...outages, ...serverKills].some(({ start, end }) => show.start <= end && call.end >= start);
}

/** What was accepted is stored once, whole and where its caller was told. What was refused is not stored. */
function* writes(tasks, { calls, destroyed }, byTask) {
  const isProgramsOwn = ({ by, kind, task }) =>
    by === "agentbridge" && kind === "abandon" && byTask.get(task)?.some(({ run }) => run);
  const texts = tasks.flatMap(textsOf).filter((text) => !isProgramsOwn(text));
  const stored = groupBy(texts, ({ body }) => /^m\d+m/.exec(body)?.[0]);
  const tries = groupBy(calls, ({ mark }) => mark);
  tries.delete(undefined);
  for (const [mark, [{ task }]] of stored) {
    if (!tries.has(mark)) yield ["invented", `task ${task} has a text that nobody wrote`];
  }
  for (const [mark, ofMark] of tries) {
    const [first] = ofMark;
    const places = stored.get(mark) ?? [];
    if (places.length > 1) yield ["doubled", `${describe(first)} is stored ${places.length} times`];
    // The report of a run that has lost its task is refused, and kept as such.
    const isLate = first.run && /kept in the thread/.test(first.message);
    if (places.length > 0 && !ofMark.some(mayHaveActed) && !isLate) yield ["stored though refused", describe(first)];
    for (const call of ofMark.filter(isAccepted)) {
      const isExcused = places.length === 0 && destroyed.commits.includes(mark);
      if (!isExcused && !places.some(({ task }) => task === call.task)) yield ["lost", describe(call)];
    }
    const kinds = isLate || (first.run && first.isUnanswered) ? ["late_result"] : [];
    if (!isLate) kinds.push(first.storedAs ?? (first.verb === "done" ? "result" : first.verb));
    for (const { by, kind, body, subject = "Soak" } of places) {
      const isWhole = body === first.text || (destroyed.lines.includes(mark) && isStartOfLong(first.text, body));
      if (!isWhole || by !== first.as || !kinds.includes(kind) || subject !== "Soak")
        yield ["altered", describe(first)];
    }
  }
  // Not even the id of a task that damage has taken may be given again.
  const sends = calls.filter((call) => call.verb === "send" && isAccepted(call));
  for (const [id, ofId] of groupBy(sends, ({ task }) => task)) {
    if (ofId.some(({ mark }) => mark !== ofId[0].mark)) yield ["id used twice", `task ${id}`];
  }
}

function textsOf({ id, from, subject, body, thread = [] }) {
  return [{ kind: "send", by: from, subject, body }, ...thread].map((entry) => ({ ...entry, task: id }));
}

function isStartOfLong(text, body) {
  return text.length > 512 && body.length > 200 && text.startsWith(body.replace(/…$/, ""));
}

/** A task that is shown has all that was accepted for it before, and nothing that was refused or is another's. */
function* reads(byTask, { calls }) {
  const tries = groupBy(calls, ({ mark }) => mark);
  for (const show of calls.filter(({ seen }) => seen)) {
    for (const write of byTask.get(show.task).filter((call) => call.mark && isAccepted(call))) {
      if (write.end < show.start && !show.seen.includes(write.mark))
        yield ["stale read", `${describe(show)} lacks ${write.mark}`];
    }
    for (const mark of show.seen) {
      if (!tries.get(mark)?.some((call) => mayHaveActed(call) && (call.task ?? show.task) === show.task))
        yield ["false read", `${describe(show)} has ${mark}`];
    }
  }
}

/**
 * Each claim after the first needs a release, a request for changes or the end of a run before it. Whoever was given a
 * task keeps it until it lets go.
 */
function* claims(tasks, evidence, byTask) {
  for (const { id, thread = [], attempts = [] } of tasks) {
    const calls = byTask.get(id) ?? [];
    const asked = calls.filter(({ verb }) => verb === "claim");
    const granted = asked.filter(isAccepted).sort((a, b) => a.end - b.end);
    // A run ends its turn with a question, and the next one claims the task again.
    const letsGo = ({ verb, run }) => verb === "release" || verb === "changes" || (verb === "question" && run);
    const releases = [
      ...calls.filter((call) => letsGo(call) && thread.some(({ body }) => body.startsWith(call.mark))),
      ...thread.filter(({ kind }) => kind === "abandon").map(({ at }) => ({ start: realTimes(at, evidence)[0] })),
    ].sort((a, b) => a.start - b.start);
    for (const [index, claim] of granted.slice(1).entries()) {
      if (!(releases[index]?.start <= claim.end)) yield ["double claim", describe(claim)];
    }
    for (const claim of granted) {
      const next = calls
        .slice(calls.indexOf(claim))
        .filter(({ as, run }) => as === claim.as && run === claim.run)
        .find(({ verb, error }) => ENDS_A_CLAIM.includes(verb) && error !== "STORE_UNAVAILABLE");
      if (next && !mayHaveActed(next) && !isOfLostRun(next, evidence))
        yield ["claim not kept", `${describe(next)} gave ${next.error}`];
    }
    const stored = attempts.filter(({ outcome }) => outcome === "claimed").length;
    if (stored > asked.filter(mayHaveActed).length) yield ["doubled", `a claim of task ${id}`];
    if (stored < granted.length && attempts.length < KEPT_ATTEMPTS) yield ["lost", `a claim of task ${id}`];
  }
}

/** A task ends at most once, and stands where its last step has left it. */
function* statuses(tasks, _, byTask) {
  for (const { id, status, thread = [] } of tasks) {
    const steps = thread.map(({ kind }) => kind).filter((kind) => kind !== "comment" && kind !== "late_result");
    const last = steps.at(-1);
    const isForRuns = byTask.get(id)?.some(({ run }) => run);
    // Every other agent sees its work through. A second run that ends with the task in hand fails it.
    const left = { answer: "working", abandon: steps.indexOf("abandon") < steps.length - 1 ? "failed" : "pending" };
    const expected = isForRuns || ENDINGS.includes(last) ? (STATUS_AFTER[last] ?? left[last] ?? "pending") : "pending";
    if (status !== expected || steps.slice(0, -1).some((kind) => ENDINGS.includes(kind)))
      yield ["wrong status", `task ${id} is ${status} after [${steps}]`];
  }
}

/** A receipt is made during a call of its recipient's own that shows or moves that task. A launch is no such act. */
function* receipts(tasks, evidence, byTask) {
  const { calls } = evidence;
  const lastMoments = lastMomentsOf(calls);
  const byWorkflow = groupBy(calls, ({ workflow }) => workflow);
  const inboxes = groupBy(
    calls.filter(({ verb }) => verb === "inbox"),
    ({ as }) => as,
  );
  for (const task of tasks) {
    const { id, to, delivery, attempts = [] } = task;
    const workflow = workflowOf(task);
    const acts = ((workflow ? byWorkflow.get(workflow) : byTask.get(id)) ?? []).filter(
      (call) => !["send", "comment"].includes(call.verb) && (workflow || mayHaveActed(call)),
    );
    const given = attempts.filter(({ outcome }) => ["agent_acknowledged", "viewed", "claimed"].includes(outcome));
    for (const receipt of given) {
      const times = realTimes(receipt.at, evidence);
      const isDuring = (call) =>
        call.as === receipt.to &&
        times.some((time) => call.start <= time && time <= (lastMoments.get(call) ?? call.end));
      const showsIt = (inbox) => isDuring(inbox) && (inbox.isUnanswered || inbox.listed?.includes(id));
      if (!acts.some(isDuring) && !inboxes.get(receipt.to)?.some(showsIt))
        yield ["acknowledged without an act", `task ${id} by ${receipt.to} at ${receipt.at}`];
    }
    // A step's run is asked, and so has its task without a receipt.
    if (
      !workflow &&
      delivery === "acknowledged" &&
      attempts.length < KEPT_ATTEMPTS &&
      !given.some((receipt) => receipt.to === to)
    )
      yield ["acknowledged without an act", `task ${id} has no receipt of ${to}`];
  }
}

/** A server stores the receipt of a read once its reply is out, and so before that caller's next write. */
function lastMomentsOf(calls) {
  const moments = new Map();
  const nextWrites = new Map();
  for (const call of calls.toSorted((a, b) => b.start - a.start)) {
    if (call.face !== "mcp" && call.face !== "http") continue;
    const later = nextWrites.get(call.as) ?? nextWrites.set(call.as, []).get(call.as);
    if (call.verb === "show" || call.verb === "inbox")
      moments.set(call, later.findLast(({ start }) => start >= call.end)?.end ?? Number.POSITIVE_INFINITY);
    else if (call.mark && !call.isRepeat && isAccepted(call)) later.push(call);
  }
  return moments;
}

function* processes({ processesLeft, crashes, logged }) {
  for (const { who, doing, message } of Object.values(logged)) {
    if (!CAUSED_BY_THE_SOAK.some((cause) => cause.test(`${doing}: ${message}`)))
      yield ["fault logged", `${who}, ${doing}: ${message}`];
  }
  for (const pid of processesLeft) yield ["process left", String(pid)];
  for (const crash of crashes) yield ["crash", crash];
}

function* memory(evidence) {
  for (const [server, samples] of Object.entries(evidence.memory)) {
    const { early, late } = memoryOf(samples);
    if (late - early > MAX_GROWTH_BYTES) yield ["memory grows", `${server} went from ${early} to ${late} bytes`];
  }
}

/** The medians of the second and the last quarter. In the first, code is still being loaded and the board fills. */
export function memoryOf(samples) {
  const median = (quarter) => {
    const part = samples.slice((samples.length * quarter) / 4, (samples.length * (quarter + 1)) / 4);
    return part.map(({ kept }) => kept).sort((a, b) => a - b)[part.length >> 1];
  };
  return { early: median(1), late: median(3) };
}
