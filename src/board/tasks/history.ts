// A task's thread as it happened, for the screens. It takes a stored task or its JSON.

import { SYSTEM } from "../../base/names.ts";
import { quoted } from "../../base/text.ts";
import type { EntryKind } from "../model/events.ts";
import type { StoredAction } from "../model/lifecycle.ts";
import type { ThreadEntry } from "../model/task.ts";
import { WORKFLOW } from "../model/workflow.ts";
import { WORDING } from "./action-wording.ts";
import { FORMER_BODY } from "./evolve-edit.ts";

type Entry<Body> = Omit<ThreadEntry, "body"> & { body: Body };

interface Told<Body, One> {
  from: string;
  to: string | null;
  sentTo?: string | null;
  createdAt: string;
  body: Body;
  thread?: One[];
}

export interface Happening<Body, One> {
  by: string;
  at: string;
  /** Completes the sentence that begins with `by`. */
  deed: string;
  body?: Body;
  /** Absent for the sending and for a check. */
  entry?: One;
}

const NOTES: Record<Exclude<EntryKind, StoredAction | "result"> | typeof FORMER_BODY, string> = {
  held: "held it",
  overlap: "found a conflict with another task",
  refused: "could not undo it",
  late_result: "reported late",
  allowed: "noted a request that the person allowed",
  denied: "noted what was denied",
  snapshot: "took a snapshot",
  unheard: "noted that a comment came too late",
  worktree: "noted where the changes are",
  [FORMER_BODY]: "rewrote it",
};

/** By the kind of an entry, which is `result` for a `done`. */
const DEEDS = new Map([
  ...Object.entries(WORDING).map(([action, { entry }]) => [action === "done" ? "result" : action, entry] as const),
  ...Object.entries(NOTES),
]);

const RESULTS = {
  handed_in: "handed it in",
  skipped: "skipped it, as its condition was not met",
  excused: "went on without it, as it is optional",
};

/** Oldest first. Each version of the body stands where it was written. */
export function historyOf<Body, One extends Entry<Body>>(task: Told<Body, One>): Happening<Body, One>[] {
  const { from, createdAt, thread = [], sentTo = task.to } = task;
  const versions = [...thread.filter(({ kind }) => kind === FORMER_BODY).map(({ body }) => body), task.body];
  const deed = sentTo === WORKFLOW ? "started it" : `sent it to ${sentTo || "anyone"}`;
  const history: Happening<Body, One>[] = [{ by: from, at: createdAt, deed, body: versions.shift() }];
  for (const entry of thread) {
    const { by, at, kind, checks = [] } = entry;
    history.push({ by, at, deed: deedOf(entry), body: kind === FORMER_BODY ? versions.shift() : entry.body, entry });
    for (const { result, command, at } of checks)
      history.push({ by: SYSTEM, at, deed: `checked it: ${quoted(command, 300)} ${result.replaceAll("_", " ")}` });
  }
  return history;
}

function deedOf({ kind, to, how, forced, loopedBy }: Entry<unknown>): string {
  if (how) return RESULTS[how];
  if (forced) return `forced the approval, although ${forced}`;
  if (loopedBy) return "began another round";
  return `${DEEDS.get(kind) ?? `noted (${kind})`}${to ? ` to ${to}` : ""}`;
}
