import type { Task } from "../model/task.ts";

const WORDS: Record<string, string> = {
  input_required: "waiting for an answer",
  review_requested: "in review",
  changes_requested: "sent back",
};

/** A task's status as it stands in text, where it can follow "is". JSON and options have the status itself. */
export function inWords(status: string): string {
  return Object.hasOwn(WORDS, status) ? (WORDS[status] as string) : status;
}

export function deliveryWords({ delivery }: Pick<Task, "delivery">): string {
  return delivery === "wake_launched" ? "its agent was woken or launched" : delivery;
}
