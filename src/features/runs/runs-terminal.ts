import { BridgeError } from "../../base/errors.ts";
import { badInput } from "../../base/input.ts";
import { statusOfRun } from "../../board/model/run.ts";
import type { Terminal } from "../../verbs/verb.ts";
import { requireRun } from "../items/find-run.ts";
import { type AskOptions, report, runAsk } from "./ask-terminal.ts";
import { awaitRun, noteSeen } from "./await-run.ts";

export function continueHere(
  { id, follow, ...options }: AskOptions & { id: string; follow?: boolean },
  terminal: Terminal,
) {
  return runAsk(follow ? "run" : "ask", { ...options, session: id }, terminal);
}

export function waitForRun(
  { id, follow, timeout }: { id: string; follow?: boolean; timeout?: number },
  { options, answer }: Terminal,
): Promise<void> {
  if (timeout !== undefined && !(timeout >= 0)) throw badInput("--timeout must be a number of seconds.", "Correct it.");
  return answer(async (context) => {
    const run = await requireRun(context, id);
    const ended = awaitRun(context, id, { timeoutSeconds: timeout }).then((last) => {
      if (last.end) return noteSeen(context, last);
      const message = `${last.id} is still ${statusOfRun(last)} after ${timeout} s.`;
      throw new BridgeError("TIMEOUT", message, `Run \`agentbridge runs wait ${last.id}\` to go on waiting.`);
    });
    // The report gets the error.
    ended.catch(() => {});
    return void (await report({ run, ended }, context, { ...options, follow }));
  });
}
