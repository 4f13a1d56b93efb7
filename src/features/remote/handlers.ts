import type { Context } from "../../context/context.ts";
import { refuseAgents } from "../../context/own-terminal.ts";
import { jsonText } from "../../replies/reply.ts";
import { Interruption } from "../../system/interruption.ts";
import { CLEAR_LINE, isTerminal, print, printPiece } from "../../system/print.ts";
import type { Terminal } from "../../verbs/verb.ts";
import { followRemote } from "./follow-remote.ts";
import { connectRemote, disconnectRemote, notConnected, remoteStatus } from "./remote.ts";
import type { ConnectRequest } from "./remote-request.ts";
import { connectedReply, disconnectedReply, progressBar, remoteStatusReply } from "./replies.ts";

export async function showStatus(context: Context) {
  return remoteStatusReply(await remoteStatus(context));
}

export async function connectTeam(context: Context, request: ConnectRequest) {
  return connectedReply(await connectRemote(context, request, progressOn()));
}

export async function disconnectTeam(context: Context) {
  return disconnectedReply(await disconnectRemote(context));
}

export function followTeam(_: object, { options, answer }: Terminal): Promise<void> {
  return answer((context) => follow(context, options.json));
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
