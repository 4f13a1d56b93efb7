import { contextSize, level } from "./common.ts";
import {
  amount,
  boolean,
  described,
  list,
  maybe,
  nullable,
  number,
  object,
  oneOf,
  openObject,
  optional,
  text,
  texts,
  time,
  whole,
} from "./schema.ts";

export const Me = object({
  name: text,
  project: described("That of the server's folder, or the one that it was started with", maybe),
  readOnly: boolean,
  ceiling: level,
  context: object({ warnPercent: whole, compactPercent: optional(whole), hardPercent: optional(whole) }),
  version: text,
  projects: list(object({ name: text, root: text, open: whole })),
});

const standing = {
  state: described("`active` has no session, and has just run commands", oneOf(["busy", "idle", "active", "away"])),
  seenAt: nullable(time),
  working: texts,
  reach: list(oneOf(["hook", "wake", "launch", "notification"])),
};
export const Agent = object({
  ...standing,
  name: text,
  skills: texts,
  strengths: maybe,
  coordinates: boolean,
  waiting: whole,
  sessions: list(object({ ...standing, id: text, host: maybe, project: maybe, context: contextSize })),
});
export const Agents = object({ agents: list(Agent), total: whole });
export const Providers = object({
  providers: list(openObject({ name: text, kind: text, installed: boolean, verified: boolean })),
  total: whole,
});

export const Quotas = object({
  quotas: list(
    object({
      agent: text,
      account: maybe,
      remainingPercent: amount,
      resetsAt: maybe,
      coolUntil: maybe,
      problem: maybe,
      status: oneOf(["known", "stale", "unknown"]),
      reader: described("Where its host publishes it, if anywhere", maybe),
      windows: list(
        object({
          name: text,
          usedPercent: number,
          remainingPercent: number,
          resetsAt: maybe,
          readAt: time,
          source: text,
        }),
      ),
    }),
  ),
  total: whole,
});
