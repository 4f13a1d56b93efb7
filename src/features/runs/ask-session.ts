import { BridgeError } from "../../base/errors.ts";
import { percentOf } from "../../board/model/meters.ts";
import { isRunId, type Job, type Run } from "../../board/model/run.ts";
import type { Context } from "../../context/context.ts";
import { needsSummary } from "../../runs/context-meter.ts";
import { badOption } from "../../runs/rights/refusal.ts";
import { isRefusal, runnerOf } from "../../runs/rights/runner.ts";
import { USUAL_ACCOUNT } from "../../settings/accounts.ts";
import { realTarget } from "../../settings/paths.ts";
import { runsNewestFirst } from "../../store/run-shards.ts";
import { requireRun } from "../items/find-run.ts";

export interface SessionRequest {
  /** A run's id, or the host's own for a session. */
  session?: string;
  /** Means the agent's last session in this folder. */
  continue?: boolean;
  fork?: boolean;
  ephemeral?: boolean;
  cwd?: string;
}

/** The run whose session is to be continued, if the board has it. */
export async function earlierRun(
  context: Context,
  request: SessionRequest,
  agent: string | undefined,
): Promise<Run | undefined> {
  if (request.session !== undefined && request.continue)
    throw badOption("Both --session and --continue were given.", "Leave one of them out.");
  if (request.session !== undefined && (isRunId(request.session) || agent === undefined)) {
    const run = await requireRun(context, request.session);
    if (agent !== undefined && run.agent !== agent) {
      throw badOption(
        `${run.id} was a run of ${run.agent}, whose session ${agent} cannot continue.`,
        `Ask ${run.agent}.`,
      );
    }
    if (run.conversation) return run;
    const cause = run.end ? "has left no session" : "has no session yet";
    throw badOption(`${run.id} ${cause}.`, "Ask anew, with what the agent needs to know in the prompt.");
  }
  if (!request.continue) return undefined;
  const folder = realTarget(request.cwd ?? context.location.folder);
  for await (const run of runsNewestFirst(context.store)) {
    const isOwn = run.job?.from === context.caller.actor.name && run.job.cwd === folder;
    if (isOwn && run.agent === agent && run.conversation) return run;
  }
  throw badOption(`You have no earlier session of ${agent} in ${folder}.`, "Leave out --continue.");
}

export function sessionFor({ store }: Context, request: SessionRequest, earlier: Run | undefined): Job["session"] {
  const id = earlier?.conversation ?? request.session;
  if (id === undefined) {
    if (request.fork) throw badOption("--fork has no session to start from.", "Add --session or --continue.");
    return undefined;
  }
  if (request.ephemeral)
    throw badOption("An ephemeral run cannot continue a session.", "Leave out --ephemeral, or use --fork.");
  const isIn = ({ conversation, job }: Run) => conversation === id || (job?.session?.id === id && !job.session.isFork);
  const busy = request.fork ? undefined : [...store.state.runs.values()].find(isIn);
  if (!busy) return { id, isFork: request.fork || undefined };
  throw new BridgeError(
    "CONFLICT",
    `${busy.id} is still at work in that session.`,
    `Run \`agentbridge runs wait ${busy.id}\` first.`,
  );
}

/** What to name so as to run under the same profile again, whichever is in use by now. */
export function accountOf({ agent, end }: Run, context: Context): string | undefined {
  const runner = runnerOf(agent, context);
  return end?.last?.account ?? (!isRefusal(runner) && runner.account ? USUAL_ACCOUNT : undefined);
}

/** Where the host would not summarise a full session by itself, a new one starts from a brief of it. */
export async function summaryIfFull(run: Run, context: Context): Promise<{ run: Run; brief: string } | undefined> {
  const runner = runnerOf(run.agent, context, run.job?.harness);
  if (isRefusal(runner) || !needsSummary(run.context, runner, context.config)) return undefined;
  context.warn(`The session of ${run.id} is ${percentOf(run.context)}% full, so a new one starts from a brief of it.`);
  const { conversationBrief } = await import("../../delivery/brief.ts");
  return { run, brief: await conversationBrief(run, "Your session was full, so this is a new one.", context) };
}
