import type { NoticeRef, SessionFacts } from "./board.ts";
import type { CodeNote } from "./code.ts";
import type { ImportEvent } from "./import-events.ts";
import type { LandingEvent, LandingNote } from "./landing.ts";
import type { StoredAction } from "./lifecycle.ts";
import type { MachineEvent } from "./machines.ts";
import type { MeterEvent } from "./meters.ts";
import type { PostEvent } from "./post-events.ts";
import type { ProjectEvent } from "./projects.ts";
import type { ReadingEvent } from "./readings.ts";
import type { ReservationEvent } from "./reservations.ts";
import type { RoutingEvent } from "./routing.ts";
import type { ProcessId } from "./run.ts";
import type { RunEvent } from "./run-events.ts";
import type { Actor, Attempt, Call, Cause, Hold, Line, Origin, Status, Task, Unmet } from "./task.ts";
import type { TaskDetails } from "./task-details.ts";
import type { WorkflowEvent } from "./workflow.ts";

/** What the journal stores. A change to any of these is a change of file format, and of `stored/events.ts`. */
export type BoardEvent =
  | TaskSent
  | TaskChanged
  | TaskLinked
  | { type: "task.noted"; task: string; kind: NoteKind; body: string; denied?: { calls: number; isNews?: true } }
  | TaskEdited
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
  /** Its host asks its person for a permission. */
  | { type: "session.prompted"; session: string }
  | { type: "session.advised"; session: string; hasAdvisor?: true }
  | { type: "session.joined"; session: string; name: string }
  | { type: "session.alive" | "session.cleared" | "session.ended" | "session.forgotten"; session: string }
  | MeterEvent
  | LandingEvent
  | RunEvent
  | WorkflowEvent;

export interface TaskSent extends TaskDetails {
  type: "task.sent";
  task: string;
  body: string;
  /** Stated here, because a dependency may be in the archive, which `evolve` cannot see. */
  unmet?: Unmet[];
  wake?: true;
  /** The entry of a checklist or the issue that it was made of. */
  origin?: Origin;
}

/** What is absent stays as it is. Empty `files` or `options` take the task's away. */
export interface TaskEdited
  extends Partial<Pick<TaskSent, "subject" | "body" | "priority" | "files" | "options" | "origin">> {
  type: "task.edited";
  task: string;
}

/** The task's dependencies from now on. */
export interface TaskLinked {
  type: "task.linked";
  task: string;
  after: string[];
  unmet?: Unmet[];
  wake?: true;
}

/** No object literal has a private member, not even a copy of an event, so only `moveTask` can make a `TaskChanged`. */
declare class MadeByMoveTask {
  private readonly brand: never;
}

export interface TaskChanged extends ChangeDetails, MadeByMoveTask {
  readonly type: "task.changed";
  readonly task: string;
  readonly action: StoredAction;
  readonly status: Status;
}

/** What may go with a move. */
export interface ChangeDetails {
  body?: string;
  /** The new assignee. */
  to?: string;
  reviewer?: string;
  files?: string[];
  /** The checkout in which it was claimed. */
  workTree?: string;
  code?: CodeNote;
  landing?: LandingNote;
  line?: Line;
  /** Of a task that is reopened. */
  unmet?: Unmet[];
  loopedBy?: string;
  wake?: true;
  /** The sender's own command has run the agent and prints the outcome, so nothing is left to deliver. */
  quiet?: true;
}

export const NOTE_KINDS = ["late_result", "allowed", "denied", "snapshot", "worktree", "unheard"] as const;
export type NoteKind = (typeof NOTE_KINDS)[number];

/** What events add to a thread. An import may bring other kinds. */
export type EntryKind = Exclude<StoredAction, "done"> | "result" | NoteKind | "held" | "overlap" | "refused";

interface Shown {
  /** It is for guidance that still stood when it was shown. A receipt comes later, and so may a withdrawal. */
  stood?: true;
}

export type DeliveryEvent =
  /** With `isUncounted`, the launch that has ended is not held against the item. */
  | ({
      type: "delivery.attempted";
      hold?: Hold;
      session?: string;
      courier?: ProcessId;
      isUncounted?: true;
    } & NoticeRef &
      Shown &
      Pick<Attempt, "channel" | "outcome" | "detail">)
  | ({ type: "delivery.acknowledged" } & NoticeRef & Shown)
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
