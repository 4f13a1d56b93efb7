import { BridgeError } from "../board/errors.ts";
import { percentOf } from "../board/meters.ts";
import { isRunId, type Job, type Run } from "../board/run.ts";
import { needsSummary } from "../runs/gauge.ts";
import { badOption } from "../runs/job-permit.ts";
import { isRefusal, runnerOf } from "../runs/runner.ts";
import { USUAL_ACCOUNT } from "../settings/accounts.ts";
import { realTarget } from "../settings/paths.ts";
import { runsNewestFirst } from "../store/run-shelves.ts";
import type { Bridge } from "./bridge.ts";
import { requireRun } from "./find-run.ts";

export interface SessionWish {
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
  bridge: Bridge,
  wish: SessionWish,
  agent: string | undefined,
): Promise<Run | undefined> {
  if (wish.session !== undefined && wish.continue)
    throw badOption("Both --session and --continue were given.", "Leave one of them out.");
  if (wish.session !== undefined && (isRunId(wish.session) || agent === undefined)) {
    const run = await requireRun(bridge, wish.session);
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
  if (!wish.continue) return undefined;
  const folder = realTarget(wish.cwd ?? bridge.location.folder);
  for await (const run of runsNewestFirst(bridge.store)) {
    const isOwn = run.job?.from === bridge.caller.actor.name && run.job.cwd === folder;
    if (isOwn && run.agent === agent && run.conversation) return run;
  }
  throw badOption(`You have no earlier session of ${agent} in ${folder}.`, "Leave out --continue.");
}

export function sessionFor({ store }: Bridge, wish: SessionWish, earlier: Run | undefined): Job["session"] {
  const id = earlier?.conversation ?? wish.session;
  if (id === undefined) {
    if (wish.fork) throw badOption("--fork has no session to start from.", "Add --session or --continue.");
    return undefined;
  }
  if (wish.ephemeral)
    throw badOption("An ephemeral run cannot continue a session.", "Leave out --ephemeral, or use --fork.");
  const isIn = ({ conversation, job }: Run) => conversation === id || (job?.session?.id === id && !job.session.isFork);
  const busy = wish.fork ? undefined : [...store.state.runs.values()].find(isIn);
  if (!busy) return { id, isFork: wish.fork || undefined };
  throw new BridgeError(
    "CONFLICT",
    `${busy.id} is still at work in that session.`,
    `Run \`agentbridge runs wait ${busy.id}\` first.`,
  );
}

/** What to name so as to run under the same profile again, whichever is in use by now. */
export function accountOf({ agent, end }: Run, bridge: Bridge): string | undefined {
  const runner = runnerOf(agent, bridge);
  return end?.last?.account ?? (!isRefusal(runner) && runner.account ? USUAL_ACCOUNT : undefined);
}

/** Where the host would not summarise a full session by itself, a new one starts from a brief of it. */
export async function summaryIfFull(run: Run, bridge: Bridge): Promise<{ run: Run; brief: string } | undefined> {
  const runner = runnerOf(run.agent, bridge, run.job?.harness);
  if (isRefusal(runner) || !needsSummary(run.context, runner, bridge.config)) return undefined;
  bridge.warn(`The session of ${run.id} is ${percentOf(run.context)}% full, so a new one starts from a brief of it.`);
  const { conversationBrief } = await import("../delivery/brief.ts");
  return { run, brief: await conversationBrief(run, "Your session was full, so this is a new one.", bridge) };
}
