// Open requests in the replies of other verbs. This is loaded only while the board says that a run is asking.
import { noteFault } from "../../base/faults.ts";
import { HUMAN } from "../../base/names.ts";
import { commandOf, suggest } from "../../base/suggestion.ts";
import type { Task } from "../../board/model/task.ts";
import { runAskingFor } from "../../board/runs/requests.ts";
import { type Context, isSandboxed } from "../../context/context.ts";
import type { RequestJson } from "../../results/tasks.ts";
import { markSeen, type OpenRequest, openRequests } from "../../runs/requests/files.ts";
import { requestText } from "../../runs/requests/wording.ts";

export { requestText };

export function requestOf({ id }: Pick<Task, "id">, { store, paths }: Context): OpenRequest | undefined {
  try {
    return openRequests(store.state, paths).find(({ task }) => task === id);
  } catch (error) {
    // A sandbox may hide the folder, which is no reason to keep the task from its reader.
    noteFault("reading the open requests", error);
    return undefined;
  }
}

/** For a reply that prints all of this. Once it has, `allow` may settle that request. */
export function presentRequest(task: Task, context: Context): string {
  const { caller, paths, receipts, store } = context;
  const request = requestOf(task, context);
  const { machine } = runAskingFor(task, store.state) ?? {};
  if (!request) return machine ? askedElsewhere(task, machine) : `No request of task ${task.id} can be read here now.`;
  if (caller.actor.name !== HUMAN) return `${requestText(request)}\nOnly the person can allow or deny it.`;
  if (caller.via === "cli" && !isSandboxed(context)) receipts.oncePrinted(() => markSeen(request, paths));
  return `${requestText(request)}\n${waysToSettle(request, context.chosenProject)}`;
}

export function waysToSettle({ task, kind }: OpenRequest, project?: string): string {
  const command = (verb: string) => `\`${commandOf(suggest(verb, task, { project }))}\``;
  const always = kind === "command" ? ", or with --always from now on" : "";
  return `${command("allow")} lets it, outside any sandbox: once${always}. ${command("deny")} refuses.`;
}

export function askedElsewhere({ id }: Task, machine: string): string {
  return `The run of task ${id} asks for a permission on ${machine}. Run \`agentbridge show ${id}\` there.`;
}

export function requestJson(request: OpenRequest): RequestJson {
  const { id, run, agent, tool, kind, subject, cwd, reason = null, at, minutes } = request;
  return { id, runId: run, agent, tool, kind, subject, cwd, reason, at, minutes };
}
