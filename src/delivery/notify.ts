import { execFile } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import { desktop } from "../platform/desktop.ts";
import { withoutProjects } from "../runs/rights/project-environment.ts";
import { redacted } from "../secrets/redactor.ts";
import type { Settings } from "../settings/config.ts";
import { findProgram } from "../settings/find-program.ts";
import type { Env } from "../settings/paths.ts";

/** With no notification daemon on the bus, `notify-send` can hang. */
const TIMEOUT_MS = 10_000;
const NO_ANSWER = "the notifier did not answer";

const OWN_ENV = process.env;

const APPLESCRIPT = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];

export interface Notification {
  title: string;
  message: string;
}

/** Raises a desktop notification, or throws. Neither text may start with a dash or hold a control character. */
export async function notify(notification: Notification, settings: Settings): Promise<void> {
  const { paths } = settings;
  // One notification may be about several projects, and needs nothing of any.
  const env = withoutProjects(settings);
  const program = ["wsl", "freedesktop"].includes(desktop()) ? findProgram("notify-send", env, paths.home) : undefined;
  if (!program) return notifyThroughLibrary(notification, env);
  try {
    await notifySend(program, notification, env);
  } catch (error) {
    // WSL seldom has a notification daemon, but the library can reach the Windows desktop from there.
    if (desktop() !== "wsl") throw error;
    await notifyThroughLibrary(notification, env);
  }
}

/** The library would run it through a shell, take a warning for a failure, and never end it if it hangs. */
function notifySend(program: string, { title, message }: Notification, env: Env): Promise<void> {
  return new Promise((resolve, reject) => {
    execFile(program, [title, message], { env, timeout: TIMEOUT_MS, killSignal: "SIGKILL" }, (error, _, stderr) => {
      if (!error) resolve();
      else
        reject(
          new Error(
            error.killed ? NO_ANSWER : `notify-send failed: ${redacted(stderr, env) || error.code || error.signal}`,
          ),
        );
    });
  });
}

async function notifyThroughLibrary({ title, message }: Notification, env: Env): Promise<void> {
  const { default: notifier } = await import("node-notifier");
  // The library takes no environment for its programs.
  process.env = env;
  const posted = new Promise<void>((resolve, reject) => {
    // On macOS its program would otherwise wait ten seconds for a click, which we would take for a failure.
    notifier.notify({ title, message, timeout: false }, (error) => (error ? reject(error) : resolve()));
  });
  const timedOut = delay(TIMEOUT_MS, undefined, { ref: false }).then(() => Promise.reject(new Error(NO_ANSWER)));
  try {
    await Promise.race([posted, timedOut]);
  } catch (error) {
    // The library's macOS program is built for Intel only, and does not start on Apple silicon without Rosetta.
    if (desktop() !== "macos") throw error;
    const script = APPLESCRIPT.flatMap((line) => ["-e", line]);
    await promisify(execFile)("/usr/bin/osascript", [...script, title, message], { env, timeout: TIMEOUT_MS });
  } finally {
    if (process.env === env) process.env = OWN_ENV;
  }
}
