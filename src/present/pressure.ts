import { type Context, percentOf } from "../board/meters.ts";
import type { Bridge } from "../operations/bridge.ts";
import { quiet } from "./cells.ts";
import type { Cell } from "./reply.ts";

export type Thresholds = Bridge["config"]["context"];

/** Context pressure as programs see it. Null where the host has not told. */
export function contextJson(context: Context | undefined) {
  return context
    ? { tokens: context.tokens, window: context.window ?? null, percent: percentOf(context) ?? null }
    : null;
}

/** The highest threshold that it has passed. */
export function levelOf(
  context: Context | undefined,
  { warnPercent, compactPercent, hardPercent }: Thresholds,
): string | null {
  const percent = percentOf(context);
  if (percent === undefined) return null;
  const levels = Object.entries({ hard: hardPercent, compact: compactPercent, warn: warnPercent });
  return levels.find(([, at]) => at !== undefined && percent >= at)?.[0] ?? "normal";
}

export function pressureText(context: Context): string {
  return context.window ? `${percentOf(context)}%` : `${context.tokens} tokens`;
}

export function pressureCell(context: Context | undefined, thresholds: Thresholds): Cell {
  const level = levelOf(context, thresholds) ?? "normal";
  const text = context ? pressureText(context) : "-";
  return level === "normal" ? quiet(text) : { text: `${text} ${level}`, tone: level === "warn" ? "attention" : "bad" };
}
