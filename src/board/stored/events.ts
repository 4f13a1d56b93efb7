import {
  BAD,
  count,
  flag,
  id,
  isObject,
  listOf,
  maybe,
  maybeCount,
  maybeText,
  maybeTexts,
  maybeTime,
  oneOf,
  onlyTrue,
  type Reader,
  type Shape,
  shaped,
  text,
  textOrNull,
  texts,
  where,
} from "../../base/shapes.ts";
import { type BoardEvent, NOTE_KINDS } from "../model/events.ts";
import { STORED_ACTIONS } from "../model/lifecycle.ts";
import { CALLS_TO_ACT } from "../model/task.ts";
import { DETAILS } from "../model/task-details.ts";
import { CHECK, LANDING_HOLD, landingNote, line, size } from "./landing.ts";
import { closing, postDetails, round, storedPost, wholePost } from "./posts.ts";
import { processId } from "./processes.ts";
import { context, RUN_END, runId, startedRun, tried } from "./runs.ts";
import {
  ATTEMPT,
  cause,
  codeNote,
  HAND_IN,
  hold,
  ids,
  LOOP,
  level,
  NOTICE_REF,
  origin,
  priority,
  status,
  stepCount,
  storedTask,
  unmet,
  WORKFLOW_FACTS,
  wholeTask,
} from "./tasks.ts";
import { ADDRESS, MACHINE, PROJECT, QUOTA_WINDOW, SESSION_FACTS, TERMS, workflowStop } from "./team.ts";

type Type = BoardEvent["type"];
type FieldsOf<Event, Wanted> = Event extends { type: infer Own }
  ? Wanted extends Own
    ? Omit<Event, "type">
    : never
  : never;

const driver = maybe(processId);

/** All that is taken from each type of event. A command meets only a few types, so each is built when it is needed. */
const EVENT_SHAPES: { [One in Type]: () => Shape<FieldsOf<BoardEvent, One>> } = {
  "task.sent": () => ({ task: id, body: text, ...DETAILS, unmet, wake: onlyTrue, origin }),
  "task.edited": () => ({
    task: id,
    subject: maybeText,
    body: maybeText,
    priority: maybe(priority),
    files: DETAILS.files,
    options: DETAILS.options,
    origin,
  }),
  "task.changed": () => ({
    task: id,
    action: oneOf(STORED_ACTIONS),
    status,
    body: maybeText,
    to: maybeText,
    reviewer: maybeText,
    files: maybeTexts,
    workTree: maybeText,
    code: maybe(codeNote),
    landing: maybe(landingNote),
    line,
    unmet,
    loopedBy: maybe(id),
    wake: onlyTrue,
    quiet: onlyTrue,
  }),
  "task.linked": () => ({ task: id, after: ids, unmet, wake: onlyTrue }),
  "task.noted": () => ({
    task: id,
    kind: oneOf(NOTE_KINDS),
    body: text,
    denied: maybe(shaped({ calls: count, isNews: onlyTrue })),
  }),
  "task.rehomed": () => ({ task: id, workTree: maybeText }),
  "task.archived": () => ({ task: id }),
  "task.restored": () => ({ task: id, record: storedTask }),

  "delivery.attempted": () => ({
    ...NOTICE_REF,
    ...ATTEMPT,
    hold,
    session: maybeText,
    courier: maybe(processId),
    isUncounted: onlyTrue,
    stood: onlyTrue,
  }),
  "delivery.acknowledged": () => ({ ...NOTICE_REF, stood: onlyTrue }),
  "delivery.renewed": () => ({ task: id, to: text, kind: oneOf(CALLS_TO_ACT) }),
  "delivery.unclaimed": () => ({ task: id }),
  "delivery.orphaned": () => ({ task: id }),
  "delivery.returned": () => ({ task: id }),
  "delivery.stalled": () => ({ task: id, cause, who: textOrNull, others: maybe(ids) }),

  "post.made": () => ({ post: id, ...postDetails(text), recipients: maybeTexts, wake: onlyTrue }),
  "post.acknowledged": () => ({ post: id }),
  "post.archived": () => ({ post: id }),
  "post.closed": () => ({ post: id, how: closing, recipients: maybeTexts, wake: onlyTrue }),
  "post.restored": () => ({ post: id, record: storedPost }),
  "round.closed": () => ({ project: textOrNull }),
  "advisor.seen": () => ({ project: textOrNull, wantsCheckpoints: onlyTrue }),

  "task.imported": () => ({ task: id, record: wholeTask, archived: onlyTrue, wake: onlyTrue }),
  "post.imported": () => ({ post: id, record: wholePost, archived: onlyTrue }),
  "board.imported": () => ({
    format: text,
    advisors: listOf(shaped({ project: textOrNull, name: text })),
    nextId: maybe(where((value) => typeof value === "number" && id(String(value)) !== BAD)),
    rounds: maybe(listOf(round)),
  }),

  "agent.added": () => ({ name: text }),
  "agent.removed": () => ({ name: text }),
  "agent.caught_up": () => ({ name: text }),
  "agent.described": () => ({ name: text, skills: maybeTexts, strengths: maybeText }),
  "coordinator.set": () => ({ project: textOrNull, name: textOrNull }),
  "machine.described": () => MACHINE,
  "project.added": () => ({ ...PROJECT, absorbs: maybeText }),
  "files.reserved": () => TERMS,
  "files.unreserved": () => ({ ...ADDRESS, globs: TERMS.globs }),
  "constitution.read": () => ({ file: text, version: text, sessions: maybeTexts }),
  "quota.read": () => ({
    agent: text,
    account: maybeText,
    source: text,
    windows: listOf(shaped(QUOTA_WINDOW)),
    isWhole: onlyTrue,
  }),

  "session.seen": () => ({ session: text, facts: shaped(SESSION_FACTS) }),
  "session.told": () => ({ session: text, project: textOrNull, upTo: maybeCount }),
  "session.joined": () => ({ session: text, name: text }),
  "session.alive": () => ({ session: text }),
  "session.prompted": () => ({ session: text }),
  "session.advised": () => ({ session: text, hasAdvisor: onlyTrue }),
  "session.cleared": () => ({ session: text }),
  "session.ended": () => ({ session: text }),
  "session.forgotten": () => ({ session: text }),
  "session.measured": () => ({ session: text, context }),

  "run.started": () => ({ run: startedRun }),
  "run.adopted": () => ({ run: text, supervisor: processId }),
  "run.admitted": () => ({ run: text }),
  "run.launched": () => ({ run: text, folder: text, level, worktree: maybeText }),
  "run.identified": () => ({ run: text, conversation: text }),
  "run.asked": () => ({ run: text, task: id }),
  "run.answered": () => ({ run: text }),
  "run.listening": () => ({ run: text }),
  "run.moved": () => ({ run: text, agent: text, left: tried, coolUntil: maybeTime }),
  "run.held": () => ({ run: text, hold }),
  "run.canceled": () => ({ run: text, reason: text }),
  "run.ended": () => ({ run: text, summary: text, coolUntil: maybeTime, ...RUN_END }),
  "run.kept": () => ({ run: runId, isKept: flag }),

  "landing.driven": () => ({ task: id, driver }),
  "landing.placed": () => ({ task: id, worktree: maybeText, isUnlanded: onlyTrue }),
  "landing.recorded": () => ({
    task: id,
    round: maybeCount,
    handIn: maybe(shaped(HAND_IN)),
    size,
    stands: maybe(oneOf(["in-place", "unlanded"])),
    parcel: maybeText,
  }),
  "landing.checked": () => ({ task: id, ...CHECK }),
  "landing.held": () => ({ task: id, body: text, quiet: onlyTrue, ...LANDING_HOLD }),
  "landing.queued": () => ({ task: id, behind: id }),
  "landing.writing": () => ({ task: id }),
  "landing.refused": () => ({ task: id, body: text }),
  "landing.warned": () => ({ task: id, other: id, body: text }),
  "files.edited": () => ({ workTree: text, files: texts }),

  "workflow.started": () => ({
    workflow: id,
    ...WORKFLOW_FACTS,
    left: stepCount,
    driver,
    loops: maybe(listOf(shaped({ from: id, ...LOOP }))),
  }),
  "workflow.driven": () => ({ workflow: id, driver }),
  "workflow.advanced": () => ({ workflow: id, handled: maybe(id), counted: maybeText, stop: maybe(workflowStop) }),
  "workflow.ended": () => ({ workflow: id }),
  "step.paused": () => ({ task: id, body: text }),
  "step.begun": () => ({ task: id, to: text, body: text, how: maybe(oneOf(["delivered", "skipped"])) }),
};

const readers = new Map<string, Reader<BoardEvent>>();

/** Whether it is an event, once all that an event of its type cannot have is taken out of it. */
export function readEvent(value: unknown): value is BoardEvent {
  const type = isObject(value) && value.type;
  if (typeof type !== "string" || !Object.hasOwn(EVENT_SHAPES, type)) return false;
  const read = readers.get(type) ?? shaped<BoardEvent>({ type: text, ...EVENT_SHAPES[type as Type]() } as never);
  readers.set(type, read);
  const event = read(value);
  // A record under another's id would be listed as one task and found as another.
  return event !== BAD && (!("record" in event) || event.record.id === ("task" in event ? event.task : event.post));
}
