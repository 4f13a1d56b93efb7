// How each action is worded in `activity`, the dashboard and the TUI.

import { ACTIONS, type Action, type StoredAction } from "../model/lifecycle.ts";

interface Deed {
  /** In `activity`: "codex … task 12". */
  deed: string;
  /** In the dashboard's thread: "codex …". */
  entry: string;
}

interface Offered extends Deed {
  /** The dashboard's button. It is confirmed with "Task 12 …", and `ask` is said where a needed text is missing. */
  button: { label: string; outcome: string; ask?: string; isPrimary?: true };
  /** The TUI's key, if it has one. `#` in the form's title stands for the id, and `text` names its text field. */
  key?: { key: string; verb: string; title: string; text?: string };
}

/** The dashboard and the TUI offer the actions in this order. */
export const WORDING: Record<Action, Offered> & Record<StoredAction, Deed> = {
  answer: {
    deed: "answered",
    entry: "answered",
    button: { label: "Answer", outcome: "is answered", ask: "Write your answer first.", isPrimary: true },
    key: { key: "a", verb: "answer", title: "Answer task #", text: "Answer" },
  },
  approve: {
    deed: "approved",
    entry: "approved it",
    button: { label: "Approve", outcome: "is approved", isPrimary: true },
    key: { key: "y", verb: "approve", title: "Approve task #", text: "Remarks" },
  },
  land: {
    deed: "asked to land",
    entry: "asked to land it",
    button: { label: "Land", outcome: "is on its way", isPrimary: true },
    key: { key: "L", verb: "land", title: "Land task #" },
  },
  changes: {
    deed: "asked for changes to",
    entry: "asked for changes",
    button: { label: "Request changes", outcome: "is sent back", ask: "Say what has to change." },
    key: { key: "b", verb: "send back", title: "Ask for changes to task #", text: "Changes" },
  },
  claim: {
    deed: "claimed",
    entry: "claimed it",
    button: { label: "Claim", outcome: "is yours" },
    key: { key: "t", verb: "take", title: "Take task #" },
  },
  done: {
    deed: "finished",
    entry: "finished it",
    button: { label: "Mark done", outcome: "is finished", isPrimary: true },
    key: { key: "d", verb: "finish", title: "Finish task #", text: "Result" },
  },
  question: {
    deed: "asked about",
    entry: "asked",
    button: { label: "Ask", outcome: "has your question", ask: "Write your question first." },
  },
  review: {
    deed: "asked for a review of",
    entry: "asked for a review",
    button: { label: "Request review", outcome: "is sent for review" },
  },
  release: { deed: "released", entry: "released it", button: { label: "Release", outcome: "is released" } },
  fail: {
    deed: "failed",
    entry: "gave up",
    button: { label: "Give up", outcome: "has failed", ask: "Say why it cannot be done." },
    key: { key: "f", verb: "decline", title: "Decline task #", text: "Why" },
  },
  reassign: {
    deed: "reassigned",
    entry: "reassigned it",
    button: { label: "Reassign", outcome: "is reassigned" },
    key: { key: "r", verb: "reassign", title: "Reassign task #" },
  },
  cancel: {
    deed: "canceled",
    entry: "canceled it",
    button: { label: "Cancel task", outcome: "is canceled" },
    key: { key: "x", verb: "cancel", title: "Cancel task #?", text: "Why" },
  },
  reopen: {
    deed: "reopened",
    entry: "reopened it",
    button: { label: "Reopen", outcome: "is open again" },
    key: { key: "o", verb: "reopen", title: "Reopen task #", text: "What is left" },
  },
  undo: {
    deed: "asked to undo",
    entry: "asked to undo it",
    button: { label: "Undo", outcome: "is undone" },
    key: { key: "U", verb: "undo", title: "Take the change of task # back?" },
  },
  comment: {
    deed: "commented on",
    entry: "commented",
    button: { label: "Comment", outcome: "has your comment", ask: "Write your comment first." },
    key: { key: "c", verb: "comment", title: "Comment on task #", text: "Comment" },
  },
  pass: { deed: "passed on", entry: "passed it on" },
  return: { deed: "sent back", entry: "sent it back" },
  recheck: { deed: "began another check of", entry: "checks it again" },
  landed: { deed: "landed", entry: "landed it" },
  undone: { deed: "undid", entry: "undid it" },
  expire: { deed: "expired", entry: "let it expire" },
  abandon: { deed: "took back", entry: "took it back" },
  attach: { deed: "took over", entry: "took it over" },
  putOff: { deed: "put off", entry: "put it off" },
  handoff: { deed: "handed off", entry: "handed it off" },
};

export function offeredActions(): Action[] {
  return (Object.keys(WORDING) as Action[]).filter((action) => ACTIONS.includes(action));
}

/** The actions that have a key in the TUI. */
export function keyedActions() {
  return offeredActions().flatMap((action) => {
    const { key } = WORDING[action];
    return key ? [{ action, ...key }] : [];
  });
}
