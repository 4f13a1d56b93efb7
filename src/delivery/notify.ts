import { execFile } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";

/** With no notification daemon on the bus, `notify-send` can hang. */
const TIMEOUT_MS = 15_000;

const APPLESCRIPT = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];

/** Raises a desktop notification, or throws. Neither text may start with a dash or hold a control character. */
export async function notify({ title, message }: { title: string; message: string }): Promise<void> {
  const { default: notifier } = await import("node-notifier");
  const posted = new Promise<void>((resolve, reject) => {
    notifier.notify({ title, message }, (error) => (error ? reject(error) : resolve()));
  });
  const timedOut = delay(TIMEOUT_MS, undefined, { ref: false }).then(() =>
    Promise.reject(new Error("the notifier did not answer")),
  );
  try {
    await Promise.race([posted, timedOut]);
  } catch (error) {
    // The library's macOS program is built for Intel only, and does not start on Apple silicon without Rosetta.
    if (process.platform !== "darwin") throw error;
    const script = APPLESCRIPT.flatMap((line) => ["-e", line]);
    await promisify(execFile)("/usr/bin/osascript", [...script, title, message], { timeout: TIMEOUT_MS });
  }
}
