import { execFile } from "node:child_process";
import { basename } from "node:path";
import { type Notification, type Notifier, notifiersFor } from "../platform/desktop.ts";
import { withoutProjects } from "../runs/rights/project-environment.ts";
import { redacted } from "../secrets/redactor.ts";
import type { Settings } from "../settings/config.ts";
import { findProgram } from "../settings/find-program.ts";
import type { Env } from "../settings/paths.ts";

/** With no notification daemon on the bus, `notify-send` can hang. */
const TIMEOUT_MS = 10_000;

/** Raises a desktop notification, or throws. Neither text may start with a dash or hold a control character. */
export async function notify(notification: Notification, settings: Settings): Promise<void> {
  // One notification may be about several projects, and needs nothing of any.
  const env = withoutProjects(settings);
  let problem: string | undefined;
  for (const notifier of notifiersFor(notification)) {
    problem = await problemOf(notifier, env, settings.paths.home);
    if (!problem) return;
  }
  throw new Error(problem);
}

async function problemOf({ programs, args, input }: Notifier, env: Env, home: string): Promise<string | undefined> {
  const name = basename(programs[0]);
  const program = programs.map((one) => findProgram(one, env, home)).find(Boolean);
  if (!program) return `${name} was not found`;
  const options = { env, timeout: TIMEOUT_MS, killSignal: "SIGKILL", windowsHide: true } as const;
  return new Promise((resolve) => {
    const child = execFile(program, args, options, (error, _, stderr) => {
      if (!error) resolve(undefined);
      else if (error.killed) resolve("the notifier did not answer");
      else resolve(`${name} failed: ${redacted(stderr, env) || error.code || error.signal}`);
    });
    // Its exit code says why it has not read its input.
    child.stdin?.on("error", () => {}).end(input);
  });
}
