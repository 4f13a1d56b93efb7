import { BridgeError } from "../base/errors.ts";
import { badInput } from "../base/input.ts";
import { statusOfRun } from "../board/model/run.ts";
import type { Context } from "../context/context.ts";
import { requireRun } from "../features/items/find-run.ts";
import { keepRun, purgeRuns } from "../features/runs/artifacts.ts";
import { awaitRun, cancelRun, noteCanceled, noteSeen } from "../features/runs/await-run.ts";
import { providersReply, psReply, purgedReply, runsReply, statsReply } from "../features/runs/list-replies.ts";
import { resultJson } from "../features/runs/run-json.ts";
import { headline, showRunReply } from "../features/runs/run-replies.ts";
import { listRuns, liveRuns, measuredSessions, type RunFilter } from "../features/runs/runs.ts";
import { stats } from "../features/runs/stats.ts";
import { providers } from "../features/team/providers.ts";
import type { Reply } from "../replies/reply.ts";
import { type AskOptions, report, runAsk } from "./ask.ts";
import type { Call, GlobalOptions } from "./command.ts";
import { type ListOptions, limitOf } from "./list-limit.ts";
import { refuseStrayOption } from "./stray-option.ts";

export type RunsOptions = AskOptions &
  RunFilter &
  ListOptions & { full?: boolean; follow?: boolean; days?: number; dryRun?: boolean };

/** The options of each action. Those of `continue` are all the others. */
const OPTIONS: Record<string, string[]> = {
  list: ["all", "agent", "since", "status", "limit"],
  show: ["full"],
  wait: ["follow", "timeout"],
  purge: ["days", "dryRun"],
};

export async function runRuns(call: Call<RunsOptions>): Promise<void> {
  const { options, answer } = call;
  const [action = "list", id = "", prompt] = call.args;
  checkUsage(action, call);
  if (action === "continue") {
    return runAsk(options.follow ? "run" : "ask", {
      ...call,
      args: [undefined, prompt],
      options: { ...options, session: id },
    });
  }
  await answer(async (context): Promise<Reply | undefined> => {
    if (action === "list") return runsReply(await listRuns(context, options, limitOf(options)));
    if (action === "show") return showRunReply(context, id, options);
    if (action === "wait") return void (await waitFor(id, context, options));
    if (action === "purge")
      return purgedReply(await purgeRuns(context, { ...options, days: options.days ?? 0 }), options.dryRun);
    if (action === "cancel") {
      const run = await cancelRun(context, id);
      return { parts: [headline(await noteCanceled(context, run))], json: () => resultJson(run, context) };
    }
    const kept = action === "keep";
    const { id: runId } = await keepRun(context, id, kept);
    return {
      parts: [`A purge now ${kept ? "spares" : "takes"} the files of ${runId}.`],
      json: () => ({ runId, kept }),
    };
  });
}

function checkUsage(action: string, { args: [, id, prompt], options }: Call<RunsOptions>): void {
  const help = "Run `agentbridge runs --help`.";
  const needsRun = action !== "list" && action !== "purge";
  if (needsRun && id === undefined)
    throw badInput(`runs ${action} needs the run's id.`, "Run `agentbridge runs` to find it.");
  if ((!needsRun && id !== undefined) || (action !== "continue" && prompt !== undefined)) {
    throw badInput(`There are too many arguments for runs ${action}.`, help);
  }
  if (action === "purge" && options.days === undefined) {
    throw badInput("runs purge needs to know how old a run must be.", "Run `agentbridge runs purge --days 30`.");
  }
  const others = [
    ...Object.values(OPTIONS)
      .flat()
      .filter((name) => !OPTIONS.wait?.includes(name)),
    "session",
    "continue",
  ];
  const fits = (name: string) => (action === "continue" ? !others.includes(name) : OPTIONS[action]?.includes(name));
  refuseStrayOption("runs", action, options, fits);
}

async function waitFor(id: string, context: Context, options: RunsOptions & GlobalOptions): Promise<void> {
  const { timeout } = options;
  if (timeout !== undefined && !(timeout >= 0)) throw badInput("--timeout must be a number of seconds.", "Correct it.");
  const run = await requireRun(context, id);
  const ended = awaitRun(context, id, { timeoutSeconds: timeout }).then((last) => {
    if (last.end) return noteSeen(context, last);
    const message = `${last.id} is still ${statusOfRun(last)} after ${timeout} s.`;
    throw new BridgeError("TIMEOUT", message, `Run \`agentbridge runs wait ${last.id}\` to go on waiting.`);
  });
  ended.catch(() => {});
  await report({ run, ended }, context, options);
}

export function runPs({ answer }: Call<object>): Promise<void> {
  return answer(async (context) => psReply(await liveRuns(context), measuredSessions(context), context.config.context));
}

export function runStats({ options, answer }: Call<RunFilter>): Promise<void> {
  return answer(async (context) => statsReply(await stats(context, options), context.config.context));
}

export function runProviders({ options, answer }: Call<{ versions?: boolean }>): Promise<void> {
  return answer(async (context) => providersReply(await providers(context, options)));
}
