import { BridgeError } from "../board/errors.ts";
import { badInput } from "../board/input.ts";
import { statusOfRun } from "../board/run.ts";
import { keepRun, purgeRuns } from "../operations/artifacts.ts";
import { awaitRun, cancelRun, noteCanceled, noteSeen } from "../operations/await-run.ts";
import type { Bridge } from "../operations/bridge.ts";
import { requireRun } from "../operations/find-run.ts";
import { providers } from "../operations/providers.ts";
import { listRuns, liveRuns, measuredSessions, type RunFilter } from "../operations/runs.ts";
import { stats } from "../operations/stats.ts";
import type { Reply } from "../present/reply.ts";
import { headline, showRunReply } from "../present/run.ts";
import { resultJson } from "../present/run-json.ts";
import { providersReply, psReply, purgedReply, runsReply, statsReply } from "../present/run-lists.ts";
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
  await answer(async (bridge): Promise<Reply | undefined> => {
    if (action === "list") return runsReply(await listRuns(bridge, options, limitOf(options)));
    if (action === "show") return showRunReply(bridge, id, options);
    if (action === "wait") return void (await waitFor(id, bridge, options));
    if (action === "purge")
      return purgedReply(await purgeRuns(bridge, { ...options, days: options.days ?? 0 }), options.dryRun);
    if (action === "cancel") {
      const run = await cancelRun(bridge, id);
      return { parts: [headline(await noteCanceled(bridge, run))], json: () => resultJson(run, bridge) };
    }
    const kept = action === "keep";
    const { id: runId } = await keepRun(bridge, id, kept);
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

async function waitFor(id: string, bridge: Bridge, options: RunsOptions & GlobalOptions): Promise<void> {
  const { timeout } = options;
  if (timeout !== undefined && !(timeout >= 0)) throw badInput("--timeout must be a number of seconds.", "Correct it.");
  const run = await requireRun(bridge, id);
  const ended = awaitRun(bridge, id, { timeoutSeconds: timeout }).then((last) => {
    if (last.end) return noteSeen(bridge, last);
    const message = `${last.id} is still ${statusOfRun(last)} after ${timeout} s.`;
    throw new BridgeError("TIMEOUT", message, `Run \`agentbridge runs wait ${last.id}\` to go on waiting.`);
  });
  ended.catch(() => {});
  await report({ run, ended }, bridge, options);
}

export function runPs({ answer }: Call<object>): Promise<void> {
  return answer(async (bridge) => psReply(await liveRuns(bridge), measuredSessions(bridge), bridge.config.context));
}

export function runStats({ options, answer }: Call<RunFilter>): Promise<void> {
  return answer(async (bridge) => statsReply(await stats(bridge, options), bridge.config.context));
}

export function runProviders({ options, answer }: Call<{ versions?: boolean }>): Promise<void> {
  return answer(async (bridge) => providersReply(await providers(bridge, options)));
}
