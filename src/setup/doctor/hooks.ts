import { randomUUID } from "node:crypto";
import { duration } from "../../base/time.ts";
import type { Host, Moment } from "../../hosts/common/host.ts";
import { lastFired } from "../../store/sessions/flags.ts";
import { hookOf } from "../scripts.ts";
import { entriesOf, installOf } from "../setup-input.ts";
import { account, runChild } from "./child.ts";
import type { Exam, ScratchBoard, Subject } from "./exam.ts";
import { failure, ok, REPAIR, type Result, warning } from "./finding.ts";

/** A session may never be woken, and may be killed rather than ended. */
const RARE: readonly Moment[] = ["wake", "end"];

/** Runs the installed line. It exits with 0 whatever happens, so only its mark on the board shows that it works. */
export async function checkHookLine({ host, wiring }: Subject, scratch: ScratchBoard, exam: Exam): Promise<Result> {
  const [moment = "start"] = wiring.moments;
  const { line, command, args } = hookOf(exam.paths, host.name, moment);
  const { cwd, env, data } = scratch;
  const stdin = JSON.stringify(sampleCall(host, moment, cwd, exam));
  const outcome = await runChild({ program: command, args, cwd, env, stdin }, exam);
  if (outcome.isClean && haveFired(data, host.name, wiring.moments).length > 0) return ok("The installed line runs.");
  return failure(`\`${line}\` did not check in. It ${account(outcome)}`, REPAIR);
}

/** Has each name that hosts use for these fields. A host's own name for the event is a key in our entries. */
function sampleCall(host: Host, moment: Moment, cwd: string, exam: Exam): Record<string, unknown> | undefined {
  const id = randomUUID();
  const session = { session_id: id, sessionId: id, conversation_id: id, conversationId: id, cwd };
  const keys = entriesOf(installOf(host, exam), exam).flatMap(({ path }) => path);
  return ["SessionStart", ...keys]
    .map((event) => ({ ...session, hook_event_name: event, event }))
    .find((call) => host.hook?.parse(call, moment)?.moment === moment);
}

/** Whether the host itself has ever run each hook. */
export function checkFired({ host, wiring }: Subject, { paths }: Exam): Result {
  const { title, moments, afterwards } = wiring;
  const fired = haveFired(paths.data, host.name, moments);
  const silent = moments.filter((moment) => !fired.includes(moment));
  const use = `Give a new session of ${title} a prompt that makes it use a tool.`;
  if (fired.length === 0)
    return warning(`${title} has never run our hooks.`, afterwards ? `${afterwards} ${use}` : use);

  const overdue = silent.filter((moment) => !RARE.includes(moment));
  const fixes = new Set(overdue.map((moment) => wiring.whenSilent?.[moment] ?? use));
  if (overdue.length > 0)
    return warning(`${title} has never run these hooks: ${overdue.join(", ")}.`, [...fixes].join(" "));
  const last = Math.max(...fired.map((moment) => lastFired(paths.data, host.name, moment) ?? 0));
  const rest = silent.length > 0 ? ` Not yet needed: ${silent.join(", ")}.` : "";
  return ok(`${fired.join(", ")}; the last ${duration(Date.now() - last)} ago.${rest}`);
}

export function haveFired(dataFolder: string, host: string, moments: Moment[]): Moment[] {
  return moments.filter((moment) => lastFired(dataFolder, host, moment) !== undefined);
}
