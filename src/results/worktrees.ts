import { described, list, maybe, object, text, whole } from "./schema.ts";

export const Worktrees = object({
  worktrees: list(
    object({
      taskId: text,
      subject: described("Null for a task of another board", maybe),
      status: maybe,
      project: maybe,
      checkout: described("Where its change would land", text),
      branch: maybe,
      path: described("Null if it has been removed, and can be restored", maybe),
      bytes: whole,
      reason: described("Why it is there", text),
    }),
  ),
  spare: described("Those that are kept for the next tasks", object({ count: whole, bytes: whole })),
});
