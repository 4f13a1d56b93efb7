// How the checker reads the callers' records.

/** Only an answer binds: a call that got none, or was told that it may be stored, may have gone either way. */
export function outcomeOf({ isUnanswered, error }) {
  if (isUnanswered || error === "MAYBE_STORED") return "in doubt";
  return error ? "refused" : "accepted";
}

export const isAccepted = (call) => outcomeOf(call) === "accepted";
export const mayHaveActed = (call) => outcomeOf(call) !== "refused";
export const describe = ({ as, verb, task, mark }) =>
  `${as}'s ${verb}${task ? ` of task ${task}` : ""} ${mark ?? ""}`.trim();

/** The name of the workflow that a task stands for, or is a step of. */
export function workflowOf({ subject }) {
  return /^w\d+w/.exec(subject)?.[0];
}

/** The real times at which the board's clock showed this one. It may have come by more than once. */
export function realTimes(at, { jumps }) {
  return [{ shift: 0, start: 0 }, ...jumps].flatMap(({ shift, start }, index) => {
    const time = Date.parse(at) - shift;
    return start <= time && time <= (jumps[index]?.end ?? Number.POSITIVE_INFINITY) ? [time] : [];
  });
}

/** Whether the call is that of a run whose supervisor was killed, and whose task may therefore be taken back. */
export function isOfLostRun({ run: pid }, { runs, kills }) {
  return runs.some((run) => run.pid === pid && (run.isOrphan || kills.some((kill) => kill.pid === run.supervisor)));
}

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}

/** A verdict or an answer was refused, as the board has no record that its caller has read what it is for. */
export function isOfUnseen({ error, message = "" }) {
  return error === "CONFLICT" && message.includes("which you have not been shown");
}
