import { CHECK_RESULTS, LANDING_HOLDS } from "../board/model/landing.ts";
import { priority } from "./common.ts";
import {
  boolean,
  described,
  list,
  maybe,
  nullable,
  object,
  oneOf,
  optional,
  text,
  texts,
  time,
  whole,
} from "./schema.ts";
import { Request } from "./tasks.ts";

/** The most pressing first. */
export const NEED_KINDS = [
  "permission",
  "window",
  "question",
  "approval",
  "paused",
  "blocker",
  "stalled",
  "failure",
  "denied",
  "task",
  "message",
] as const;

/** The actions that are no step of the need's own task. */
export const NEED_CURES = [
  // These settle `request`.
  "allow",
  "always",
  "deny",
  // These reply to the post, with `replyTo`.
  "guide",
  "message",
  "dismiss",
  // This is for `waitingFor`.
  "wake",
  // This lifts the pause of `limit.paused`.
  "resume",
  // This raises the task's budget, with `edit`.
  "budget",
  // This brings back the task's worktree, with `worktree restore`.
  "restore",
  // These reopen `deadEnd`, or no longer wait for it.
  "retry",
  "drop",
  // These are for the item's workflow. On the command line, `workflow resume` also allows its commands.
  "workflow allow",
  "workflow resume",
  "workflow cancel",
] as const;

export const Need = object({
  kind: oneOf(NEED_KINDS),
  id: described("A task's; for a blocker or a message, a post's; for a window, its session's", text),
  cause: described("The same while it stands, and another for the next question, round or request", text),
  others: described("The ids of more tasks that the same cause holds up", texts),
  subject: text,
  text: described("The question, the request, the blocker or the reason", text),
  isCut: described("The text is only the start; the item has all of it", boolean),
  by: text,
  waitingFor: maybe,
  project: maybe,
  branch: maybe,
  folder: described("The checkout that it is for", maybe),
  priority,
  at: time,
  isYours: described("False where an agent is asked, and the person may step in", boolean),
  taskId: described("Its own id, or that of the task that a blocker is about", maybe),
  round: described("What a verdict or `land` takes", whole),
  question: described("What an answer takes", whole),
  workflowId: maybe,
  code: described(
    "The change that waits for a verdict or for landing. That of a workflow under way has no size yet",
    nullable(
      object({
        files: nullable(whole),
        added: nullable(whole),
        removed: nullable(whole),
        check: nullable(oneOf(CHECK_RESULTS)),
      }),
    ),
  ),
  hold: optional(described("Why its change has not landed. `land` with `here` cures `branch`", oneOf(LANDING_HOLDS))),
  deadEnd: described("The failed or canceled task that it waits for", maybe),
  limit: described(
    "What it waits for, when that ends by itself, and the name that is paused, which may be `all`",
    nullable(object({ reason: text, until: nullable(time), paused: maybe })),
  ),
  request: optional(Request),
  commands: optional(described("All that a paused workflow would run", texts)),
  actions: described(`What settles it, the cure first: steps of its task, or ${NEED_CURES.join(", ")}`, texts),
  next: described("The command to run", text),
});
export const Needs = object({ needs: list(Need), total: whole, yours: whole });
