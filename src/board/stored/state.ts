// What a recovery restates. It is as easily forged as an event.

import {
  amount,
  BAD,
  count,
  id,
  listOf,
  maybe,
  maybeCount,
  maybeText,
  maybeTexts,
  maybeTime,
  onlyTrue,
  type Reader,
  recordOf,
  shaped,
  text,
  textOrNull,
  time,
  where,
} from "../../base/shapes.ts";
import type { Agent, ArchiveCount, Board, Project, Session } from "../model/board.ts";
import type { Machine } from "../model/machines.ts";
import type { Reading } from "../model/readings.ts";
import type { Reservation } from "../model/reservations.ts";
import type { Workflow } from "../model/workflow.ts";
import { round, storedPost } from "./posts.ts";
import { processId } from "./processes.ts";
import { context, storedRun } from "./runs.ts";
import { ACTOR, ids, status, storedTask, WORKFLOW_FACTS } from "./tasks.ts";
import { MACHINE, PROJECT, QUOTA_WINDOW, SESSION_FACTS, TERMS, workflowStop } from "./team.ts";

const pairOf = <T>(read: Reader<T>) =>
  where((pair) => Array.isArray(pair) && text(pair[0]) !== BAD && read(pair[1]) !== BAD);

/** How one item of each of the board's lists is read. */
const items = (): Record<Exclude<keyof Board, "nextId">, (item: unknown) => unknown> => ({
  tasks: storedTask,
  unread: storedTask,
  archived: shaped<ArchiveCount>({ status, project: textOrNull, sentFrom: maybeText, from: text, count }),
  posts: storedPost,
  runs: storedRun,
  rounds: round,
  agents: shaped<Agent>({
    name: text,
    seenAt: maybeTime,
    calledAt: maybeTime,
    advisedAt: maybeTime,
    coolUntil: maybeTime,
    cooledAt: maybeTime,
    windows: maybe(listOf(shaped({ model: maybeText, tokens: amount }))),
    quota: maybe(listOf(shaped({ ...QUOTA_WINDOW, account: maybeText, at: time, source: text }))),
    missed: maybeCount,
    skills: maybeTexts,
    strengths: maybeText,
  }),
  sessions: shaped<Session>({
    ...SESSION_FACTS,
    id: text,
    seenAt: time,
    ended: onlyTrue,
    context: maybe(context),
    joined: onlyTrue,
    hasAdvisor: onlyTrue,
    promptedAt: maybeTime,
    woken: maybe(shaped({ at: time, failed: onlyTrue })),
    toldUpTo: maybe(listOf(shaped({ project: textOrNull, seq: count }))),
  }),
  projects: shaped<Project>({ ...PROJECT, formerRoots: maybeTexts, machine: maybeText }),
  machines: shaped<Machine>({ ...MACHINE, isThis: onlyTrue, describedAt: time }),
  workflows: shaped<Workflow>({
    ...WORKFLOW_FACTS,
    id,
    due: ids,
    queuedAt: maybe(count),
    left: amount,
    counts: recordOf(count),
    driver: maybe(processId),
    machine: maybeText,
    stop: maybe(workflowStop),
  }),
  reservations: shaped<Reservation>({ ...TERMS, since: time }),
  readings: shaped<Reading>({
    ...ACTOR,
    at: time,
    read: listOf(shaped({ file: text, version: text })),
    hasCheckpointed: onlyTrue,
  }),
  chains: pairOf(count),
  advisors: pairOf(text),
  coordinators: pairOf(text),
});

/** Leaves out each item that makes no sense, and so keeps the rest of the board. */
export function readState(state: Record<string, unknown>): void {
  for (const [field, read] of Object.entries(items())) {
    const list = state[field];
    if (Array.isArray(list)) state[field] = list.filter((item) => read(item) !== BAD);
  }
}
