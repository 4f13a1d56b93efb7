// Shows runs while they go.

import { write as writeToFile } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import { systemCodeOf } from "../../base/errors.ts";
import { oneLine, printable, quoted, shorten } from "../../base/text.ts";
import { duration } from "../../base/time.ts";
import type { Context } from "../../context/context.ts";
import { jsonText } from "../../replies/reply.ts";
import { truncate } from "../../replies/terminal.ts";
import { CLEAR_LINE, isTerminal, print, printPiece } from "../../system/print.ts";
import { isScreenTaken, screenFreed } from "../../system/screen.ts";
import type { Asked } from "./ask.ts";
import { followRun, type RunProgress } from "./follow-run.ts";

const REDRAW_MS = 200;
/** A full pipe that does not block is tried again this often. */
const RETRY_MS = 10;

/** Prints what the agent says on stdout and what it does on stderr, or every event as JSON. Returns whether it spoke. */
export async function showEvents(
  { run, ended }: Asked,
  context: Context,
  { json: asJson, onUnread }: { json?: boolean; onUnread?: () => void },
): Promise<boolean> {
  const pour = (text: string) => write(text).catch(() => onUnread?.());
  let hasSpoken = false;
  let isLineOpen = false;
  for await (const event of followRun(context, run.id, ended)) {
    await screenFreed();
    if (asJson) {
      await pour(`${jsonText(event)}\n`);
    } else if (event.type === "text") {
      const text = printable(String(event.text).replaceAll("\r\n", "\n"));
      await pour(text);
      hasSpoken = true;
      isLineOpen = !text.endsWith("\n");
    } else {
      const line = describe(event);
      if (!line) continue;
      if (isLineOpen) await pour("\n");
      // Its answer is what it says after this.
      hasSpoken = isLineOpen = false;
      await print(2, `[${shorten(line, 300)}]`);
    }
  }
  if (isLineOpen) await pour("\n");
  return hasSpoken;
}

/** Keeps one line on the terminal up to date, until all these runs have ended. */
export async function showProgress(all: Asked[], context: Context): Promise<void> {
  const startedAt = Date.now();
  const states = new Map(all.map(({ run }) => [run.id, { agent: run.agent, doing: "waiting for its turn" }]));
  const draw = () => {
    if (isScreenTaken()) return;
    const parts = [...states.values()].map(
      ({ agent, doing }) => `${agent}: ${all.length > 1 ? shorten(doing, 24) : doing}`,
    );
    const line = oneLine([duration(Date.now() - startedAt), ...parts].join(" · "));
    void printPiece(2, CLEAR_LINE + truncate(line, (process.stderr.columns || 80) - 1)).catch(() => {});
  };
  const timer = setInterval(draw, REDRAW_MS);
  const follow = async ({ run, ended }: Asked) => {
    let { agent } = run;
    for await (const event of followRun(context, run.id, ended)) {
      if (event.type === "start") agent = event.agent;
      const doing = SHORT[event.type] ?? describe(event);
      if (doing) states.set(run.id, { agent, doing });
    }
    states.set(run.id, { agent, doing: (await ended).end?.status ?? "" });
  };
  await Promise.allSettled(all.map(follow));
  clearInterval(timer);
  await printPiece(2, CLEAR_LINE).catch(() => {});
}

const SHORT: Partial<Record<RunProgress["type"], string>> = { start: "working", thinking: "thinking", text: "writing" };

function describe(event: RunProgress): string | undefined {
  switch (event.type) {
    case "start":
      return oneLine(`${event.runId} of ${event.agent}${event.attempt > 1 ? `, launch ${event.attempt}` : ""}`);
    case "tool":
    case "denied":
      return oneLine(`${event.type === "denied" ? "denied: " : ""}${event.name} ${JSON.stringify(event.input) ?? ""}`);
    case "retry":
      return `retrying: ${quoted(event.message)}`;
    case "repair":
      return oneLine(`repairing the answer: ${event.message}`);
    case "fallback":
      return oneLine(`falling back from ${event.from} to ${event.to}: ${event.code}`);
    case "truncated":
      return "the events end at 64 MiB; the log goes on";
    default:
      return undefined;
  }
}

/** Off this thread, since a reader that pauses must not hold up the run's deadline and heartbeat. */
async function write(text: string): Promise<void> {
  if (isTerminal(1)) return void (await printPiece(1, text));
  for (let rest = Buffer.from(text); rest.length > 0; ) {
    try {
      rest = rest.subarray((await promisify(writeToFile)(1, rest)).bytesWritten);
    } catch (error) {
      if (systemCodeOf(error) !== "EAGAIN") throw error;
      await delay(RETRY_MS);
    }
  }
}
