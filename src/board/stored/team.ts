// Who works on the board, and where.

import {
  id,
  listOf,
  maybe,
  maybeFlag,
  maybeText,
  maybeTexts,
  maybeTime,
  oneOf,
  onlyTrue,
  orElse,
  type Shape,
  shaped,
  share,
  text,
  textOrNull,
  texts,
  where,
} from "../../base/shapes.ts";
import type { Project, SessionFacts } from "../model/board.ts";
import type { Machine } from "../model/machines.ts";
import type { QuotaWindow } from "../model/meters.ts";
import { type Address, MAX_GLOB_CHARACTERS, MAX_GLOBS, MAX_MINUTES, type Terms } from "../model/reservations.ts";
import type { WorkflowStop } from "../model/workflow.ts";
import { pid } from "./processes.ts";
import { actor } from "./tasks.ts";

export const SESSION_FACTS: Shape<SessionFacts> = {
  name: text,
  via: orElse(oneOf(["hook", "cli", "mcp", "http", "launch"]), "cli"),
  host: maybeText,
  project: maybeText,
  workTree: maybeText,
  hasHostsName: onlyTrue,
  aliases: maybeTexts,
  pid: maybe(pid),
  serverPid: maybe(pid),
  pidSpace: maybeText,
  within: maybeTexts,
  machine: maybeText,
};

export const PROJECT: Shape<Omit<Project, "machine" | "formerRoots">> = {
  name: text,
  root: text,
  remote: maybeText,
  mark: maybeText,
};

export const MACHINE: Shape<Omit<Machine, "isThis" | "describedAt">> = {
  name: text,
  agents: texts,
  projects: texts,
  hasLeft: onlyTrue,
};

export const QUOTA_WINDOW: Shape<QuotaWindow> = { name: text, usedPercent: share, resetsAt: maybeTime };

export const ADDRESS: Shape<Address> = { holder: actor, project: textOrNull, workTree: text, claim: maybe(id) };

export const TERMS: Shape<Terms> = {
  ...ADDRESS,
  globs: listOf(
    where((glob) => typeof glob === "string" && glob.length <= MAX_GLOB_CHARACTERS),
    0,
    MAX_GLOBS,
  ),
  minutes: where((value) => typeof value === "number" && value > 0 && value <= MAX_MINUTES),
  isKeptAlive: onlyTrue,
  ignoresCase: onlyTrue,
};

export const workflowStop = shaped<WorkflowStop>({
  status: oneOf(["failed", "canceled"]),
  reason: text,
  isFinal: maybeFlag,
});
