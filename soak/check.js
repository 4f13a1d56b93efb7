// Holds what the callers were told against what is stored at the end. It imports nothing, so it shares no mistake with
// the program.

/** Far below what a server would gain by keeping anything for each call or each task of a full run. */
const MAX_GROWTH_BYTES = 4 * 1024 * 1024;
/** A task keeps only its latest claims and receipts. */
const KEPT_ATTEMPTS = 30;
const ENTRY_KINDS = { comment: "comment", done: "result", fail: "fail", release: "release", cancel: "cancel" };
const ENDS_A_CLAIM = ["done", "fail", "release"];

/** Returns a `{ rule, detail }` for each broken promise. */
export function check(evidence) {
  const { calls, boards } = evidence;
  const byTask = groupBy(calls, ({ task }) => task);
  const findings = [...answers(evidence), ...reads(byTask, evidence), ...processes(evidence), ...memory(evidence)];
  for (const [place, tasks] of Object.entries(boards)) {
    const ofBoard = [...writes(tasks, evidence), ...claims(tasks, byTask), ...receipts(tasks, byTask, calls)];
    for (const [rule, detail] of ofBoard) findings.push([rule, `${detail}, in ${place}`]);
  }
  return findings.map(([rule, detail]) => ({ rule, detail }));
}

/** Only an answer binds: a call that got none, or was told that it may be stored, may have gone either way. */
export function outcomeOf({ isUnanswered, error }) {
  if (isUnanswered || error === "MAYBE_STORED") return "in doubt";
  return error ? "refused" : "accepted";
}

const isAccepted = (call) => outcomeOf(call) === "accepted";
const mayHaveActed = (call) => outcomeOf(call) !== "refused";
const describe = ({ as, verb, task, mark }) => `${as}'s ${verb}${task ? ` of task ${task}` : ""} ${mark ?? ""}`.trim();

/** A call may fail by losing a race for a task, or while the disk is full, and in no other way. */
function* answers({ calls, outages }) {
  for (const call of calls.filter(({ error }) => error)) {
    const isRace = ["CONFLICT", "NOT_ALLOWED"].includes(call.error) && ["claim", ...ENDS_A_CLAIM].includes(call.verb);
    const isDiskFull =
      ["STORE_UNAVAILABLE", "MAYBE_STORED"].includes(call.error) &&
      (call.mark || call.verb === "claim") &&
      outages.some(({ start, end }) => call.start <= end && call.end >= start);
    if (!isRace && !isDiskFull) yield ["unexpected error", `${describe(call)} gave ${call.error}: ${call.message}`];
  }
}

/** What was accepted is stored once, whole and where its caller was told. What was refused is not stored. */
function* writes(tasks, { calls, destroyed }) {
  const stored = groupBy(tasks.flatMap(textsOf), ({ body }) => /^m\d+m/.exec(body)?.[0]);
  const tries = groupBy(calls, ({ mark }) => mark);
  tries.delete(undefined);
  for (const [mark, [{ task }]] of stored) {
    if (!tries.has(mark)) yield ["invented", `task ${task} has a text that nobody wrote`];
  }
  for (const [mark, ofMark] of tries) {
    const [first] = ofMark;
    const places = stored.get(mark) ?? [];
    if (places.length > 1) yield ["doubled", `${describe(first)} is stored ${places.length} times`];
    if (places.length > 0 && !ofMark.some(mayHaveActed)) yield ["stored though refused", describe(first)];
    for (const call of ofMark.filter(isAccepted)) {
      const isExcused = places.length === 0 && destroyed.commits.includes(mark);
      if (!isExcused && !places.some(({ task }) => task === call.task)) yield ["lost", describe(call)];
    }
    for (const { by, kind, body } of places) {
      const isWhole = body === first.text || (destroyed.lines.includes(mark) && isStartOfLong(first.text, body));
      if (!isWhole || by !== first.as || kind !== (ENTRY_KINDS[first.verb] ?? "send"))
        yield ["altered", describe(first)];
    }
  }
  // Not even the id of a task that damage has taken may be given again.
  const sends = calls.filter((call) => call.verb === "send" && isAccepted(call));
  for (const [id, ofId] of groupBy(sends, ({ task }) => task)) {
    if (ofId.some(({ mark }) => mark !== ofId[0].mark)) yield ["id used twice", `task ${id}`];
  }
}

function textsOf({ id, from, body, thread = [] }) {
  return [{ kind: "send", by: from, body }, ...thread].map((entry) => ({ ...entry, task: id }));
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

/** Each claim after the first needs a release before it, and whoever was given a task keeps it until it lets go. */
function* claims(tasks, byTask) {
  for (const { id, status, thread = [], attempts = [] } of tasks) {
    const calls = byTask.get(id) ?? [];
    const asked = calls.filter(({ verb }) => verb === "claim");
    const granted = asked.filter(isAccepted).sort((a, b) => a.end - b.end);
    const releases = calls
      .filter(({ verb, mark }) => verb === "release" && thread.some(({ body }) => body.startsWith(mark)))
      .sort((a, b) => a.start - b.start);
    for (const [index, claim] of granted.slice(1).entries()) {
      if (!(releases[index]?.start <= claim.end)) yield ["double claim", describe(claim)];
    }
    for (const claim of granted) {
      const next = calls
        .slice(calls.indexOf(claim))
        .find(({ as, verb, error }) => as === claim.as && ENDS_A_CLAIM.includes(verb) && error !== "STORE_UNAVAILABLE");
      if (next && !mayHaveActed(next)) yield ["claim not kept", `${describe(next)} gave ${next.error}`];
    }
    const stored = attempts.filter(({ outcome }) => outcome === "claimed").length;
    if (stored > asked.filter(mayHaveActed).length) yield ["doubled", `a claim of task ${id}`];
    if (stored < granted.length && attempts.length < KEPT_ATTEMPTS) yield ["lost", `a claim of task ${id}`];

    const endings = thread.flatMap(
      ({ kind }) => ({ result: "completed", fail: "failed", cancel: "canceled" })[kind] ?? [],
    );
    // Every agent lets go of its task before the end.
    if (String(endings.length > 0 ? endings : "pending") !== status)
      yield ["wrong status", `task ${id} is ${status} after [${endings}]`];
  }
}

/** A receipt is made during a call of its recipient's own that shows or moves that task. A launch is no such act. */
function* receipts(tasks, byTask, calls) {
  const inboxes = groupBy(
    calls.filter(({ verb }) => verb === "inbox"),
    ({ as }) => as,
  );
  for (const { id, to, delivery, attempts = [] } of tasks) {
    const acts = (byTask.get(id) ?? []).filter(
      (call) => !["send", "comment"].includes(call.verb) && mayHaveActed(call),
    );
    const given = attempts.filter(({ outcome }) => ["agent_acknowledged", "viewed", "claimed"].includes(outcome));
    for (const receipt of given) {
      const time = Date.parse(receipt.at);
      const isDuring = ({ as, start, end }) => as === receipt.to && start <= time && time <= end;
      const showsIt = (inbox) => isDuring(inbox) && (inbox.isUnanswered || inbox.listed?.includes(id));
      if (!acts.some(isDuring) && !inboxes.get(receipt.to)?.some(showsIt))
        yield ["acknowledged without an act", `task ${id} by ${receipt.to} at ${receipt.at}`];
    }
    if (delivery === "acknowledged" && attempts.length < KEPT_ATTEMPTS && !given.some((receipt) => receipt.to === to))
      yield ["acknowledged without an act", `task ${id} has no receipt of ${to}`];
  }
}

function* processes({ processesLeft, crashes }) {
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

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}
