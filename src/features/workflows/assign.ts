// Finds who does each step, and refuses what cannot be done, before anything starts.

import { dirname, resolve } from "node:path";
import { type BridgeError, isBridgeError } from "../../base/errors.ts";
import { exactJson } from "../../base/exact-json.ts";
import { badInput } from "../../base/input.ts";
import { HUMAN } from "../../base/names.ts";
import type { Context } from "../../context/context.ts";
import { checkRecipient } from "../../context/introductions.ts";
import { isImagePath } from "../../runs/attachments.ts";
import { isWithin, realTarget } from "../../settings/paths.ts";
import { routesPath } from "../../settings/routes.ts";
import type { Graph, Step } from "../../workflows/graph.ts";
import { RUN_OPTION_NAMES } from "../../workflows/spec.ts";
import type { Assignment, Started } from "../../workflows/started.ts";
import { fillGiven, fillList } from "../../workflows/template.ts";
import { confined } from "../runs/ask-place.ts";
import { type AskRequest, draftJob, schemaOf } from "../runs/ask-request.ts";
import { chooseAgent } from "../runs/choose-agent.ts";
import { checkLevel } from "../tasks/send.ts";
import { workflowFolders } from "./files.ts";

type Where = Pick<Started, "cwd" | "origin">;

/** A step that `isUndecided` gets no agent, and only its level and its schema are checked. */
export async function assign(
  { steps, source, byId }: Graph,
  where: Where,
  context: Context,
  isUndecided: (step: Step) => boolean = () => false,
): Promise<(Assignment | null)[]> {
  // A long workflow is mostly steps that differ only in their words.
  const known = new Map<string, Assignment>();
  const all: (Assignment | null)[] = [];
  for (const step of steps) {
    let key = "schema";
    try {
      const request = step.spec.prompt === undefined || step.isOff ? undefined : requestOf(step, where, context);
      const likeness = exactJson(request ?? null);
      if (request && !known.has(likeness)) {
        await schemaOf(request.request);
        key = step.spec.agent === undefined ? "id" : "agent";
        checkLevel(request.level, context);
        if (!isUndecided(step)) known.set(likeness, await assignment(request, context));
      }
      all.push(known.get(likeness) ?? null);
    } catch (error) {
      if (!isBridgeError(error) || error.code === "BAD_CONFIG") throw error;
      if (error.code === "NOT_ALLOWED" && key !== "schema") key = "permissions";
      if (error.code === "AMBIGUOUS" && unsetInput(step)) throw askForAgents(error, steps, source.spec.name, context);
      const fault = source.fault([...step.at, key], `in the step ${step.name}: ${error.message}`, error.next);
      throw error.code === "NOT_ALLOWED" ? Object.assign(fault, { code: error.code }) : fault;
    }
  }
  for (const { spec, index, at, name } of steps) {
    const [earlier] = byId.get(spec.session ?? "") ?? [];
    if (!earlier || !all[index] || isUndecided(earlier)) continue;
    if (all[earlier.index]?.job && all[earlier.index]?.agent === all[index].agent) continue;
    throw source.fault(
      [...at, "session"],
      `the step ${name} cannot continue ${spec.session}, which is no run of ${all[index].agent}.`,
    );
  }
  return all;
}

/** The input that would name this step's agent, if it had been given. */
export function unsetInput({ spec: { agent = "" }, givens, isOff }: Step): string | undefined {
  return isOff || fillGiven(agent, givens).trim() ? undefined : /^\{\{\s*inputs\.(\w+)\s*\}\}$/.exec(agent)?.[1];
}

/** The file is sound, so this names none of its lines. */
function askForAgents({ message }: BridgeError, steps: Step[], workflow: string, context: Context): BridgeError {
  const inputs = [...new Set(steps.flatMap((step) => unsetInput(step) ?? []))];
  const flags = (form: (input: string) => string) => `\`${inputs.map(form).join(" ")}\``;
  const generic = flags((input) => `--input ${input}=AGENT`);
  const way =
    workflow === "pipeline" ? `${flags((input) => `--${input} AGENT`)} (to workflow run, ${generic})` : generic;
  const step = context.caller.via === "cli" ? `Add ${way}` : `Choose an agent for ${inputs.join(", ")}`;
  return badInput(message, `${step}, or give ${routesPath(context.paths)} a "defaultProvider".`);
}

function requestOf({ spec, givens }: Step, where: Where, context: Context) {
  const filled = (value: unknown) =>
    typeof value === "string"
      ? fillGiven(value, givens) || undefined
      : Array.isArray(value)
        ? fillList(value, givens)
        : value;
  const options = Object.fromEntries(RUN_OPTION_NAMES.map((name) => [name, filled(spec[name])])) as Omit<
    AskRequest,
    "prompt"
  >;
  const { schema, session, fork, attach = [], needs = [], phase, deliver } = spec;
  const request: AskRequest = {
    // What only an earlier step can provide is added as the step begins.
    ...{
      ...options,
      prompt: "?",
      session: undefined,
      fork: undefined,
      attach: undefined,
      permissions: spec.permissions,
    },
    cwd: resolve(where.cwd, options.cwd ?? "."),
    schema: typeof schema === "object" ? schema : undefined,
    schemaFile: typeof schema === "string" ? schemaPath(resolve(dirname(where.origin), schema), context) : undefined,
  };
  const hasImage = attach.some((path) => isImagePath(fillGiven(path, givens)));
  const implied = [session ? (fork ? "fork" : "continue") : [], hasImage ? "images" : []].flat();
  const agent = fillGiven(spec.agent ?? "", givens).trim();
  return {
    agent,
    phase: fillGiven(phase ?? "", givens),
    needs: [...needs, ...implied],
    deliver,
    request,
    level: spec.permissions,
  };
}

/** The user's own workflows lie outside every project, and so do the schemas beside them. */
function schemaPath(path: string, context: Context): string {
  return isWithin(realTarget(path), realTarget(workflowFolders(context).user.root)) ? path : confined(path, context);
}

function assignment(request: ReturnType<typeof requestOf>, context: Context): Promise<Assignment> {
  return chooseAgent(request, context, async ({ agent, effort }): Promise<Assignment> => {
    if (request.deliver || agent.toLowerCase() === HUMAN) {
      return { agent: checkRecipient(agent, context), permissions: checkLevel(request.level ?? "read-only", context) };
    }
    const { job, permissions, workTree } = await draftJob(context, {
      ...request.request,
      agent,
      effort: request.request.effort ?? effort,
    });
    return { agent: job.routes[0]?.agent ?? agent, permissions, workTree, job };
  });
}
