import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import { notify } from "../../delivery/notify.ts";
import { desktop } from "../../platform/desktop.ts";
import type { Config } from "../../settings/config.ts";
import { findProgram } from "../../settings/find-program.ts";
import { account, runChild } from "./child.ts";
import type { Exam } from "./exam.ts";
import { ok, type Result, skipped, warning } from "./finding.ts";

const SERVICE = "org.freedesktop.Notifications";
const BUS = "org.freedesktop.DBus";
/** Each calls a method of the bus itself. A call to the service would start a daemon that then stays. */
const BUS_CLIENTS: Record<string, (method: string) => string[]> = {
  "dbus-send": (method) => ["--session", "--print-reply", `--dest=${BUS}`, "/", `${BUS}.${method}`],
  gdbus: (method) => ["call", "--session", "--dest", BUS, "--object-path", "/", "--method", `${BUS}.${method}`],
};

const OR_SWITCH_OFF = 'or set "notify": false in config.json.';
const NO_DAEMON = `Use a desktop session or start a notification daemon, such as dunst, ${OR_SWITCH_OFF}`;
const UNTOLD = "Only showing one can tell, which `agentbridge doctor --live` does.";

export async function checkNotifications(config: Config, exam: Exam): Promise<Result> {
  const { env, paths } = exam;
  if (env.AGENTBRIDGE_NOTIFY === "0") return ok("Switched off by AGENTBRIDGE_NOTIFY=0.");
  if (!config.notify) return ok("Switched off in config.json.");
  if (exam.isSandboxed) return skipped("The desktop cannot be reached from a sandbox.");

  const needsNotifySend = desktop() === "freedesktop";
  if (needsNotifySend && !findProgram("notify-send", env, paths.home)) {
    const fix = `Install it (libnotify-bin on Debian and Ubuntu, libnotify elsewhere), ${OR_SWITCH_OFF}`;
    return warning("notify-send is not on PATH, so you will not hear of stuck tasks.", fix);
  }
  if (!exam.isLive) return needsNotifySend ? askTheBus(exam) : skipped(UNTOLD);
  return notify({ title: "agentbridge doctor", message: "Notifications work." }, { config, env, paths }).then(
    () => ok("One was raised."),
    (error) => warning(`None could be raised: ${oneLine(messageOf(error))}`, NO_DAEMON),
  );
}

async function askTheBus({ env, paths, signal }: Exam): Promise<Result> {
  // Without either, a client would start a bus of its own.
  const hasBus = env.DBUS_SESSION_BUS_ADDRESS || (env.XDG_RUNTIME_DIR && existsSync(join(env.XDG_RUNTIME_DIR, "bus")));
  if (!hasBus) return warning("There is no session bus, so you will not hear of stuck tasks.", NO_DAEMON);

  for (const [name, argsFor] of Object.entries(BUS_CLIENTS)) {
    const program = findProgram(name, env, paths.home);
    if (!program) continue;
    for (const method of ["ListNames", "ListActivatableNames"]) {
      const outcome = await runChild({ program, args: argsFor(method), cwd: "/", env }, { signal, seconds: 10 });
      if (!outcome.isClean) return warning(`The session bus does not answer. ${name} ${account(outcome)}`, NO_DAEMON);
      if (!outcome.stdout.includes(SERVICE)) continue;
      return ok(
        method === "ListNames" ? "A daemon is on the session bus." : "The session bus starts a daemon on demand.",
      );
    }
    return warning("No notification daemon is on the session bus.", NO_DAEMON);
  }
  return skipped(UNTOLD);
}
