import { badInput } from "../board/input.ts";
import type { Bridge } from "../operations/bridge.ts";
import { followRemote } from "../operations/follow-remote.ts";
import { refuseAgents } from "../operations/own-terminal.ts";
import { connectRemote, disconnectRemote, notConnected, remoteStatus } from "../operations/remote.ts";
import type { ConnectRequest } from "../operations/remote-request.ts";
import { CLEAR_LINE, isTerminal, print, printPiece } from "../present/print.ts";
import { connectedReply, disconnectedReply, progressBar, remoteStatusReply } from "../present/remote.ts";
import { jsonText } from "../present/reply.ts";
import type { Call } from "./command.ts";
import { Interruption } from "./interruption.ts";

export function runRemote({ args: [action = "status", url], options, answer }: Call<ConnectRequest>): Promise<void> {
  const { as: _, project: __, json, ...flags } = options;
  if (action === "connect")
    return answer(async (bridge) => connectedReply(await connectRemote(bridge, { ...flags, url }, progressOn())));
  if (url !== undefined || Object.keys(flags).length > 0)
    throw badInput(`remote ${action} takes nothing more.`, `Run \`agentbridge remote ${action}\`.`);
  if (action === "follow") return answer((bridge) => follow(bridge, json));
  if (action === "disconnect") return answer(async (bridge) => disconnectedReply(await disconnectRemote(bridge)));
  return answer(async (bridge) => remoteStatusReply(await remoteStatus(bridge)));
}

async function follow(bridge: Bridge, json: boolean | undefined): Promise<undefined> {
  refuseAgents(bridge, "the replica");
  if (!bridge.store.isShared) throw notConnected();
  await followRemote(bridge, {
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
