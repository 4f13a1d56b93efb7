// What the board knows of the earlier runs in a session.

import { messageOf } from "../base/errors.ts";
import type { Run } from "../board/model/run.ts";
import type { Usage } from "../board/model/usage.ts";
import type { LaunchRequest } from "../hosts/launch/launcher.ts";
import { type BoardStore, wholeText } from "../store/board-store.ts";
import { runsNewestFirst } from "../store/run-shards.ts";
import { isImage } from "./attachments.ts";
import { readJob } from "./job-prompt.ts";
import { badOption } from "./rights/refusal.ts";

/** What a host that counts by the session had reported when the session was last used. */
export async function usedBefore(store: BoardStore, session: string): Promise<Usage | undefined> {
  for await (const { conversation, end } of runsNewestFirst(store)) {
    if (conversation === session && end?.sessionUsage) return end.sessionUsage;
  }
  return undefined;
}

export async function lastRunIn(store: BoardStore, session: string): Promise<Run | undefined> {
  for await (const run of runsNewestFirst(store)) if (run.conversation === session && run.end) return run;
  return undefined;
}

/** The turns of an agent that keeps no sessions. Such a session is named after its first run, which may be a fork. */
export async function historyOf(
  store: BoardStore,
  agent: string,
  session: string,
): Promise<Pick<LaunchRequest, "history" | "systemPrompt">> {
  const turns: Run[] = [];
  let wanted: string | undefined = session;
  for await (const run of runsNewestFirst(store)) {
    if (run.conversation === wanted && run.agent === agent && run.end?.answer !== undefined) turns.unshift(run);
    if (run.id === wanted) wanted = run.job?.session?.id;
    if (wanted === undefined) break;
  }
  if (turns.length === 0)
    throw badOption(`${session} is no session of ${agent}.`, "Run `agentbridge runs` to find one.");
  const history: LaunchRequest["history"] = [];
  let systemPrompt: string | undefined;
  for (const { job, end } of turns) {
    if (!job) continue;
    const { prompt, attachments, ...texts } = await readJob(job, store).catch((error) => {
      throw badOption(`The session cannot be continued, as ${messageOf(error)}.`, "Ask anew.");
    });
    systemPrompt = texts.systemPrompt ?? systemPrompt;
    history.push({ prompt, images: attachments.filter(isImage), answer: await wholeText(store, end?.answer ?? "") });
  }
  return { history, systemPrompt };
}
