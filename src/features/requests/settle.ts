import { BridgeError } from "../../base/errors.ts";
import { badInput } from "../../base/input.ts";
import { SECOND } from "../../base/time.ts";
import { exceeds } from "../../board/model/task.ts";
import { runAskingFor } from "../../board/runs/requests.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { notThePerson, refuseAllButPerson } from "../../context/own-terminal.ts";
import { ancestors } from "../../platform/ancestors.ts";
import type { Reply } from "../../replies/reply.ts";
import type { SettledJson } from "../../results/tasks.ts";
import { type Answer, isSeen, isTaken, type OpenRequest, openRequests, settle } from "../../runs/requests/files.ts";
import { requestGist } from "../../runs/requests/wording.ts";
import { steadyNow } from "../../system/awake-clock.ts";
import { sleep } from "../../system/files.ts";
import type { Terminal } from "../../verbs/verb.ts";
import { requireTask } from "../items/find.ts";
import { askedElsewhere, requestJson } from "../items/requests.ts";
import { canPrompt, promptFor } from "./prompt.ts";

interface Named {
  id: string;
  /** The id of the request that the caller means. */
  request?: string;
}

type Allowing = Named & { always?: boolean };

export const RIGHTS = "what a run is allowed";
const MAX_BODY_CHARACTERS = 4000;
/** A supervisor takes an answer within milliseconds, unless it is suspended. */
const PATIENCE = 6 * SECOND;
const LOOK_MS = 5;

export async function allow(context: Context, args: Allowing): Promise<Reply<SettledJson>> {
  const request = await toAllow(context, args);
  if (args.request === undefined && !isSeen(request, context.paths)) {
    throw new BridgeError(
      "CONFLICT",
      `You have not been shown what the run of task ${request.task} asks for now, so nothing was allowed.`,
      `Run \`agentbridge show ${request.task}\`, and then this command again.`,
    );
  }
  return answer(request, { verdict: args.always ? "always" : "allowed" }, context);
}

/** Shows a request that the person has not seen, even if its id is given: they may have copied that from an agent's words. */
export function allowInTerminal(args: Allowing, { answer: respond, options }: Terminal): Promise<void> {
  return respond(async (context) => {
    if (options.json || !canPrompt(context)) return allow(context, args);
    const request = await toAllow(context, args);
    const verdict = args.always ? "always" : "allowed";
    if (isSeen(request, context.paths)) return answer(request, { verdict }, context);
    const typed = await promptFor(request, `Allow it${args.always ? " from now on" : ""}? [y/N] `);
    if (/^y(es)?$/i.test(typed ?? "")) return answer(request, { verdict }, context);
    const next = `It goes on waiting. To refuse it, run \`agentbridge deny ${request.task}\`.`;
    throw new BridgeError("ABORTED", "Nothing was allowed.", next);
  });
}

export async function deny(context: Context, args: Named & { body?: string }): Promise<Reply<SettledJson>> {
  const body = args.body?.trim();
  if (body && body.length > MAX_BODY_CHARACTERS)
    throw badInput(`The body is over the limit of ${MAX_BODY_CHARACTERS} characters.`, "Shorten it.");
  return answer(await requireRequest(context, args), { verdict: "denied", body }, context);
}

async function toAllow(context: Context, args: Allowing): Promise<OpenRequest> {
  const request = await requireRequest(context, args);
  const { config, paths } = context;
  if (!exceeds(config.ceiling, "plan")) {
    const message = `The ceiling is now ${config.ceiling}, at which no run is allowed more.`;
    const next = `Run \`agentbridge deny ${request.task}\`, or raise "ceiling" in ${paths.config}.`;
    throw new BridgeError("NOT_ALLOWED", message, next);
  }
  if (args.always && request.kind !== "command")
    throw badInput("Only a command can be allowed from now on, and this is none.", "Leave out --always.");
  return request;
}

async function requireRequest(context: Context, { id, request: meant }: Named): Promise<OpenRequest> {
  refuseAllButPerson(context, RIGHTS);
  const { store, paths } = context;
  const task = await requireTask(context, id, callerViewOf(context));
  const request = openRequests(store.state, paths).find((one) => one.task === task.id);
  const next = `Run \`agentbridge show ${task.id}\`.`;
  if (!request) {
    const { machine } = runAskingFor(task, store.state) ?? {};
    if (machine)
      throw new BridgeError("NOT_ALLOWED", "Only its own machine can answer.", askedElsewhere(task, machine));
    throw new BridgeError("NOT_FOUND", `No run of task ${task.id} is asking for anything.`, next);
  }
  // A run's command can drop the variables that say what it is, but is still below its supervisor.
  for (const { pid } of ancestors()) if (pid === request.supervisor.pid) throw notThePerson(RIGHTS);
  if (meant !== undefined && meant !== request.id)
    throw new BridgeError("CONFLICT", `That request is not the one that is open for task ${task.id}.`, next);
  return request;
}

async function answer(request: OpenRequest, given: Answer, { paths }: Context): Promise<Reply<SettledJson>> {
  const { task, run, agent } = request;
  if (!settle(request, given, paths)) {
    const message = "That request has been answered or withdrawn meanwhile, so nothing was changed.";
    throw new BridgeError("CONFLICT", message, `Run \`agentbridge show ${task}\`.`);
  }
  for (const deadline = steadyNow() + PATIENCE; !isTaken(request, paths) && steadyNow() < deadline; )
    await sleep(LOOK_MS);
  const taken = isTaken(request, paths);
  const [allowed, always] = [given.verdict !== "denied", given.verdict === "always"];
  const lead = allowed ? `Allowed ${agent} (${run}) to` : `Refused to let ${agent} (${run})`;
  return {
    parts: [
      `${lead} ${requestGist(request)}`,
      ...(taken ? [] : ["Its supervisor has not taken the answer yet, and may be suspended."]),
    ],
    more: always
      ? "This project's runs may now do that unasked. `agentbridge allowed` lists such commands."
      : undefined,
    json: () => ({ taskId: task, request: requestJson(request), allowed, always, taken }),
  };
}
