// What the board knows of the earlier runs in a session.
import type { Run } from "../board/run.ts";
import type { Usage } from "../board/usage.ts";
import type { LaunchRequest } from "../hosts/launchers/launcher.ts";
import { type BoardStore, findTask, wholeText } from "../store/board-store.ts";
import { runsNewestFirst } from "../store/run-shelves.ts";
import { badOption } from "./job-permit.ts";

/** What a host that counts by the session had reported when the session was last used. */
export async function usedBefore(store: BoardStore, session: string): Promise<Usage | undefined> {
  for await (const { conversation, end } of runsNewestFirst(store)) {
    if (conversation === session && end?.sessionUsage) return end.sessionUsage;
  }
  return undefined;
}

/** The turns of an agent that keeps no sessions. Such a session is named after its first run, which may be a fork. */
export async function historyOf(store: BoardStore, agent: string, session: string): Promise<LaunchRequest["history"]> {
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
  for (const { job, end } of turns) {
    const prompt = await wholeText(store, (await findTask(store, job?.task ?? ""))?.body ?? "");
    history.push({ prompt, answer: await wholeText(store, end?.answer ?? "") });
  }
  return history;
}
