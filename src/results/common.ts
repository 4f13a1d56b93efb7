import { LEVELS, PRIORITIES, STATUSES } from "../board/model/task.ts";
import { amount, described, maybe, nullable, number, object, oneOf, optional, text, time } from "./schema.ts";

export const status = oneOf(STATUSES);
export const priority = oneOf(PRIORITIES);
export const level = oneOf(LEVELS);

/** The details that a task's JSON has as they were sent, or as null. */
export const PLAIN_DETAILS = { skill: maybe, key: maybe };

export const contextSize = described(
  "How full its session is",
  nullable(object({ tokens: number, window: amount, percent: amount })),
);

export const attempt = object({ channel: text, outcome: text, at: time, to: text, detail: optional(text) });

export const Failure = object({ error: object({ code: text, message: text, next: text }) });
