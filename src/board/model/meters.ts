// What hosts publish of an account's quota and of a session's context.

import { BAD, EPOCH, share, validTime } from "../../base/shapes.ts";
import type { Board } from "./board.ts";
import type { EventContext } from "./events.ts";
import type { Run } from "./run.ts";
import { optionsOf, routeFor } from "./run-options.ts";

/** One of the limits that a provider counts against. */
export interface QuotaWindow {
  /** Such as `five_hour`. */
  name: string;
  usedPercent: number;
  resetsAt?: string;
}

export interface QuotaReading extends QuotaWindow {
  /** Absent for the host's usual login. */
  account?: string;
  at: string;
  source: string;
}

/** How full a session is: all that the model read and wrote in its last request, and what it can hold. */
export interface ContextSize {
  tokens: number;
  window?: number;
}

export interface Thresholds {
  warnPercent: number;
  compactPercent?: number;
  hardPercent?: number;
}

export type MeterEvent =
  /** With `isWhole`, the account has no other windows. */
  | { type: "quota.read"; agent: string; account?: string; source: string; windows: QuotaWindow[]; isWhole?: true }
  | { type: "session.measured"; session: string; context: ContextSize };

const isFigure = (value: unknown) => share(value) !== BAD;

/** These two are for what a host has sent, which its type does not vouch for. */
export function isQuotaWindow({ name, usedPercent, resetsAt }: QuotaWindow): boolean {
  return typeof name === "string" && isFigure(usedPercent) && validTime(resetsAt ?? EPOCH) !== BAD;
}

export function isContextSize({ tokens, window }: ContextSize): boolean {
  return isFigure(tokens) && isFigure(window ?? 0);
}

const MAX_READINGS = 40;
const MAX_MODELS = 10;

export function evolveMeters(board: Board, event: MeterEvent, { at }: EventContext): void {
  if (event.type === "session.measured") {
    const { context } = event;
    const session = board.sessions.get(event.session);
    if (session) session.context = context;
    const run = board.runs.get(event.session);
    if (run) measureRun(board, run, context);
    return;
  }
  const { agent: name, account, source, windows, isWhole } = event;
  const agent = board.agents.get(name);
  // A host may report one window at a time. One that has reset says nothing any more.
  const stands = (old: QuotaReading) =>
    old.account !== account ||
    !(isWhole || windows.some(({ name }) => name === old.name) || hasReset(old, Date.parse(at)));
  const fresh = windows.map(({ name, usedPercent, resetsAt }) => ({
    name,
    usedPercent,
    resetsAt,
    account,
    at,
    source,
  }));
  board.agents.set(name, {
    ...agent,
    name,
    quota: [...(agent?.quota ?? []).filter(stands), ...fresh].slice(-MAX_READINGS),
  });
}

function measureRun(board: Board, run: Run, context: ContextSize): void {
  Object.assign(run, { context, peakPercent: highest(run.peakPercent, percentOf(context)) });
  const { agent: name } = run;
  const model = modelAskedOf(run);
  const agent = board.agents.get(name);
  if (!context.window) return;
  const others = agent?.windows?.filter((one) => one.model !== model) ?? [];
  board.agents.set(name, {
    ...agent,
    name,
    windows: [...others, { model, tokens: context.window }].slice(-MAX_MODELS),
  });
}

function modelAskedOf(run: Run): string | undefined {
  return routeFor(optionsOf(run), run.agent).model;
}

export function hasReset({ resetsAt }: QuotaWindow, now: number): boolean {
  return Date.parse(resetsAt ?? "") <= now;
}

/** Undefined where the size of the window is not known. */
export function percentOf(context: ContextSize | undefined): number | undefined {
  return context?.window ? Math.floor((100 * context.tokens) / context.window) : undefined;
}

export function highest(a: number | undefined, b: number | undefined): number | undefined {
  return a === undefined || (b ?? 0) > a ? b : a;
}

/** A commit for every request would fill the journal. These are the changes that are worth one. */
const STEP = { percent: 5, tokens: 10_000 };

export function isWorthNoting(context: ContextSize, last: ContextSize | undefined): boolean {
  if (!last || context.window !== last.window) return true;
  return (
    Math.abs(context.tokens - last.tokens) >= (context.window ? (context.window * STEP.percent) / 100 : STEP.tokens)
  );
}

/** The window of the last run that asked this one's agent for the same model. */
export function lastWindowOf(board: Board, id: string): number | undefined {
  const run = board.runs.get(id);
  return run && board.agents.get(run.agent)?.windows?.find(({ model }) => model === modelAskedOf(run))?.tokens;
}

/** The highest threshold that this share of a window has passed. */
export function levelOf(percent: number | undefined, thresholds: Thresholds): string | null {
  if (percent === undefined) return null;
  const { warnPercent: warn, compactPercent: compact, hardPercent: hard } = thresholds;
  return Object.entries({ hard, compact, warn }).find(([, at]) => at !== undefined && percent >= at)?.[0] ?? "normal";
}
