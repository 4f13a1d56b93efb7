import type { RunError } from "../board/run.ts";
import { isoTime, MINUTE } from "../board/time.ts";
import type { Config } from "../settings/config.ts";

/** Until when an agent is left alone after this error, if at all. */
export function cooldownAfter(error: RunError | undefined, now: number, { wake }: Config): string | undefined {
  return error?.code === "RATE_LIMITED" ? isoTime(now + wake.cooldownMinutes * MINUTE) : undefined;
}
