import type { NoticeRef, SessionFacts } from "./board.ts";
import { type CodeNote, isCodeNote } from "./code.ts";
import { IMPORT_SHAPES, type ImportEvent } from "./evolve-import.ts";
import { POST_SHAPES, type PostEvent } from "./evolve-posts.ts";
import { type Action, TRANSITIONS } from "./lifecycle.ts";
import { MACHINE_SHAPES, type MachineEvent } from "./machines.ts";
import { METER_SHAPES, type MeterEvent } from "./meters.ts";
import { PROJECT_SHAPES, type ProjectEvent } from "./projects.ts";
import { READING_SHAPES, type ReadingEvent } from "./readings.ts";
import { RESERVATION_SHAPES, type ReservationEvent } from "./reservations.ts";
import { ROUTING_SHAPES, type RoutingEvent } from "./routing.ts";
import { RUN_SHAPES, type RunEvent } from "./run-events.ts";
import { id, listOf, maybe, NOTICE, oneOf, type Shape, shaped, text } from "./shapes.ts";
import {
  type Actor,
  type Attempt,
  CALLS_TO_ACT,
  CAUSES,
  type Call,
  type Cause,
  type Hold,
  STATUSES,
  type Status,
  type Task,
  type TaskDetails,
  type Unmet,
} from "./task.ts";
import { DETAILS, isStoredTask, UNMET } from "./task-shape.ts";
import { WORKFLOW_SHAPES, type WorkflowEvent } from "./workflow.ts";

/** What the journal stores. A change to any of these is a change of file format. */
export type BoardEvent =
  | TaskSent
  | TaskChanged
  | TaskLinked
  | { type: "task.noted"; task: string; kind: NoteKind; body: string }
  | { type: "task.archived"; task: string }
  | { type: "task.restored"; task: string; record: Task }
  | DeliveryEvent
  | PostEvent
  | RoutingEvent
  | ReservationEvent
  | ReadingEvent
  | ImportEvent
  | { type: "agent.added" | "agent.removed" | "agent.caught_up"; name: string }
  | MachineEvent
  | ProjectEvent
  | { type: "session.seen"; session: string; facts: SessionFacts }
  /** `upTo` is the last commit that the hook had read when it printed. Without it, that is the one before this. */
  | { type: "session.told"; session: string; project: string | null; upTo?: number }
  | { type: "session.joined"; session: string; name: string }
  | { type: "session.alive" | "session.cleared" | "session.ended" | "session.forgotten"; session: string }
  | MeterEvent
  | RunEvent
  | WorkflowEvent;

export interface TaskSent extends TaskDetails {
  type: "task.sent";
  task: string;
  body: string;
  /** Stated here, because a dependency may be in the archive, which `evolve` cannot see. */
  unmet?: Unmet[];
  wake?: true;
}

/** The task's dependencies from now on. */
export interface TaskLinked {
  type: "task.linked";
  task: string;
  after: string[];
  unmet?: Unmet[];
  wake?: true;
}

export interface TaskChanged {
  type: "task.changed";
  task: string;
  /** `expire` and `abandon` are what housekeeping and the launcher do to a task whose holder has gone. A `handoff` is a `reassign` whose body is a brief. */
  action: Action | "expire" | "abandon" | "handoff";
  status: Status;
  body?: string;
  /** The new assignee. */
  to?: string;
  reviewer?: string;
  files?: string[];
  /** The checkout in which it was claimed. */
  workTree?: string;
  code?: CodeNote;
  /** Of a task that is reopened. */
  unmet?: Unmet[];
  wake?: true;
  /** The sender's own command has run the agent and prints the outcome, so nothing is left to deliver. */
  quiet?: true;
}

type NoteKind = "late_result" | "denied" | "snapshot" | "worktree";

/** What events add to a thread. An import may bring other kinds. */
export type EntryKind = Exclude<TaskChanged["action"], "done"> | "result" | NoteKind;

export type DeliveryEvent =
  | ({ type: "delivery.attempted"; hold?: Hold; session?: string } & NoticeRef &
      Pick<Attempt, "channel" | "outcome" | "detail">)
  | ({ type: "delivery.acknowledged" } & NoticeRef)
  | { type: "delivery.renewed"; task: string; to: string; kind: Call }
  /** Puts the notice that a run has seen, and not acted on, back into the outbox. */
  | { type: "delivery.returned"; task: string }
  /** Tells the person that it stands still, as do `others` for the same cause. */
  | { type: "delivery.stalled"; task: string; cause: Cause; who: string | null; others?: string[] }
  | { type: "delivery.unclaimed"; task: string }
  | { type: "delivery.orphaned"; task: string };

/** Who committed an event, when, and where it stands in the journal. */
export interface EventContext {
  actor: Actor;
  at: string;
  /** The same by this machine's clock. */
  heardAt: string;
  /** Set if another machine made it. */
  machine?: string;
  seq: number;
  /** The last commit that its writer had seen, if that is not the one before it. */
  asOf?: number;
  offset: number;
  event: number;
}

const SHAPES: Record<BoardEvent["type"], Shape> = {
  "task.sent": { task: id, body: text, ...DETAILS },
  "task.changed": {
    task: id,
    action: oneOf([...Object.keys(TRANSITIONS), "expire", "abandon", "handoff"]),
    status: oneOf(STATUSES),
    body: maybe(text),
    to: maybe(text),
    reviewer: maybe(text),
    files: maybe(listOf(text)),
    workTree: maybe(text),
    code: maybe(isCodeNote),
    unmet: UNMET,
  },
  "task.linked": { task: id, after: listOf(id), unmet: UNMET },
  "task.noted": { task: id, kind: text, body: text },
  "task.archived": { task: id },
  "task.restored": { task: id, record: isStoredTask },
  "delivery.attempted": { ...NOTICE, channel: text, outcome: text, detail: maybe(text) },
  "delivery.acknowledged": NOTICE,
  "delivery.renewed": { task: id, to: text, kind: oneOf(CALLS_TO_ACT) },
  "delivery.returned": { task: id },
  "delivery.stalled": { task: id, cause: oneOf(CAUSES), who: maybe(text), others: maybe(listOf(id)) },
  "delivery.unclaimed": { task: id },
  "delivery.orphaned": { task: id },
  "agent.added": { name: text },
  "agent.removed": { name: text },
  "agent.caught_up": { name: text },
  ...MACHINE_SHAPES,
  ...PROJECT_SHAPES,
  "session.seen": { session: text, facts: shaped({ name: text, aliases: maybe(listOf(text)) }) },
  "session.told": { session: text, project: maybe(text), upTo: maybe(Number.isSafeInteger) },
  "session.joined": { session: text, name: text },
  "session.alive": { session: text },
  "session.cleared": { session: text },
  "session.ended": { session: text },
  "session.forgotten": { session: text },
  ...METER_SHAPES,
  ...RUN_SHAPES,
  ...WORKFLOW_SHAPES,
  ...POST_SHAPES,
  ...ROUTING_SHAPES,
  ...RESERVATION_SHAPES,
  ...READING_SHAPES,
  ...IMPORT_SHAPES,
};

/** Sandboxed agents can write the journal, so a line that parses may still be nonsense. */
export function isBoardEvent(value: unknown): value is BoardEvent {
  const type = (value as Partial<BoardEvent> | null)?.type;
  return typeof type === "string" && Object.hasOwn(SHAPES, type) && shaped(SHAPES[type])(value);
}
