import { type ContextSize, levelOf, percentOf, type Thresholds } from "../board/model/meters.ts";
import type { Cell } from "./reply.ts";

/** Context pressure as programs see it. Null where the host has not told. */
export function contextJson(context: ContextSize | undefined) {
  return context
    ? { tokens: context.tokens, window: context.window ?? null, percent: percentOf(context) ?? null }
    : null;
}

export function pressureText(context: ContextSize): string {
  return context.window ? `${percentOf(context)}%` : `${context.tokens} tokens`;
}

export function pressureCell(context: ContextSize | undefined, thresholds: Thresholds): Exclude<Cell, string> {
  const level = levelOf(percentOf(context), thresholds) ?? "normal";
  const text = context ? pressureText(context) : "-";
  return level === "normal"
    ? { text, tone: "quiet" }
    : { text: `${text} ${level}`, tone: level === "warn" ? "attention" : "bad" };
}
