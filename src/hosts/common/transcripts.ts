// The endings of a turn for which a host runs no hook, and which only its transcript has.
import { type Transcript, textAt } from "./host.ts";

/** A turn that fails, such as on a usage limit. */
export const codexTranscript: Transcript = {
  isOf: (fileName, session) => fileName.startsWith("rollout-") && fileName.endsWith(`-${session}.jsonl`),
  ending(entries) {
    const kindOf = (entry: unknown) => textAt(entry, "type") === "event_msg" && textAt(entry, "payload", "type");
    const last = entries.findLast((entry) => /^(task_started|task_complete|turn_aborted)$/.test(kindOf(entry) || ""));
    return kindOf(last) === "task_started" ? undefined : textAt(last, "timestamp");
  },
};

/** A turn that the user interrupts. */
export const geminiTranscript: Transcript = {
  isOf: (fileName, session) => fileName.startsWith("session-") && fileName.endsWith(`-${session.slice(0, 8)}.jsonl`),
  ending(entries) {
    const last = entries.findLast((entry) => textAt(entry, "type"));
    const isCanceled = textAt(last, "type") === "info" && textAt(last, "content") === "Request cancelled.";
    return isCanceled ? textAt(last, "timestamp") : undefined;
  },
};
