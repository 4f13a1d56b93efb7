import { status } from "./common.ts";
import { boolean, described, list, maybe, object, optional, text, time, whole } from "./schema.ts";

export const Activity = object({
  seq: whole,
  at: time,
  by: text,
  type: text,
  action: optional(text),
  status: optional(status),
  task: maybe,
  post: maybe,
  project: maybe,
  summary: text,
});
export const Activities = object({ entries: list(Activity), total: whole, more: boolean });

export const Hit = object({
  id: text,
  kind: text,
  status: maybe,
  title: text,
  from: text,
  to: maybe,
  project: maybe,
  updatedAt: time,
  field: text,
  snippet: text,
});
export const Hits = object({ hits: list(Hit), total: whole });

/** The data of a `change` event: one commit. */
export const Change = object({
  seq: whole,
  entries: list(Activity),
  more: described("It has more entries than these", boolean),
});
