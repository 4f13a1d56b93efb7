import { badInput } from "../base/input.ts";
import type { Context } from "../context/context.ts";
import { refuseAgents } from "../context/own-terminal.ts";
import { followRemote } from "../features/remote/follow-remote.ts";
import { connectRemote, disconnectRemote, notConnected, remoteStatus } from "../features/remote/remote.ts";
import type { ConnectRequest } from "../features/remote/remote-request.ts";
import { connectedReply, disconnectedReply, progressBar, remoteStatusReply } from "../features/remote/replies.ts";
import { jsonText } from "../replies/reply.ts";
import { CLEAR_LINE, isTerminal, print, printPiece } from "../system/print.ts";
import type { Call } from "./command.ts";
import { Interruption } from "./interruption.ts";

export function runRemote({ args: [action = "status", url], options, answer }: Call<ConnectRequest>): Promise<void> {
  const { as: _, project: __, json, ...flags } = options;
  if (action === "connect")
    return answer(async (context) => connectedReply(await connectRemote(context, { ...flags, url }, progressOn())));
  if (url !== undefined || Object.keys(flags).length > 0)
    throw badInput(`remote ${action} takes nothing more.`, `Run \`agentbridge remote ${action}\`.`);
  if (action === "follow") return answer((context) => follow(context, json));
  if (action === "disconnect") return answer(async (context) => disconnectedReply(await disconnectRemote(context)));
  return answer(async (context) => remoteStatusReply(await remoteStatus(context)));
}

async function follow(context: Context, json: boolean | undefined): Promise<undefined> {
  refuseAgents(context, "the replica");
  if (!context.store.isShared) throw notConnected();
  await followRemote(context, {
    signal: new Interruption().listen(),
    onCurrent: (seq) => void print(1, json ? jsonText({ seq }) : `Current at entry ${seq}, and following.`),
    onProgress: progressOn(),
  });
  return undefined;
}

/** A bar on a terminal, for what takes more than one step. */
function progressOn(): (done: number, total: number) => void {
  let isShown = false;
  return (done, total) => {
    if (!isTerminal(2) || !(isShown || done < total)) return;
    isShown = done < total;
    void printPiece(2, CLEAR_LINE + (isShown ? progressBar(done, total) : "")).catch(() => {});
  };
}
