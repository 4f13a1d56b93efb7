// Agents in the place of models: which there are, and where and at which level they run.
import { statSync } from "node:fs";
import { BridgeError } from "../../base/errors.ts";
import { exceeds, type Level } from "../../board/model/task.ts";
import type { Context } from "../../context/context.ts";
import { isSandboxed } from "../../context/context.ts";
import { locate } from "../../context/locate.ts";
import { expandHome, realTarget } from "../../settings/paths.ts";
import { type Asked, ask } from "../runs/ask.ts";
import type { AskRequest } from "../runs/ask-request.ts";
import { type Provider, providers } from "../team/providers.ts";

export { MAX_ATTACHMENTS, MAX_IMAGE_BYTES } from "../../runs/attachments.ts";
export type { Form } from "../../runs/rights/grant.ts";

/** Refuses a proxy that could answer no call. Returns its workspace. */
export function checkProxy(context: Context): string | undefined {
  if (!isSandboxed(context)) return proxyWorkspace(context);
  const message = `The proxy launches agents itself, which it may not in a sandbox or without write access to ${context.paths.trusted}.`;
  throw new BridgeError("SANDBOXED", message, "Start it from your own terminal.");
}

/** Where the proxy's runs may edit files. There is no such place unless agent mode is on and the ceiling allows it. */
export function proxyWorkspace({ config: { proxy, ceiling }, paths }: Context): string | undefined {
  if (!proxy.agentMode) return undefined;
  const folder = proxy.workspace && realTarget(expandHome(proxy.workspace, paths.home));
  if (!folder || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    const message = `proxy.agentMode is on, but proxy.workspace ${folder ? "is not a folder" : "is not set"}.`;
    throw new BridgeError("BAD_CONFIG", message, `Name the folder that it may edit in ${paths.config}.`);
  }
  return exceeds("edit", ceiling) ? undefined : folder;
}

export async function proxyAgents(context: Context): Promise<Provider[]> {
  return (await providers(context)).filter(({ isInstalled }) => isInstalled);
}

/** Without those that cannot be held to the proxy's level. A call to one of them is told why. */
export async function offeredAgents(context: Context): Promise<Provider[]> {
  const workspace = proxyWorkspace(context);
  return (await proxyAgents(context)).filter((agent) => agent.features.includes(levelOf(agent, workspace)));
}

function levelOf({ features }: Provider, workspace: string | undefined): Level {
  return workspace && features.includes("edit") ? "edit" : "read-only";
}

/** Like `ask`. A client sends its whole conversation each time, so the host need keep no session. */
export function askAsModel(
  context: Context,
  agent: Provider,
  request: AskRequest,
  signal: AbortSignal,
): Promise<Asked> {
  const workspace = proxyWorkspace(context);
  const there = workspace ? { ...context, location: locate(workspace), chosenProject: undefined } : context;
  const permissions = levelOf(agent, workspace);
  const ephemeral = agent.features.includes("ephemeral");
  return ask(there, { ...request, agent: agent.name, permissions, ephemeral, isProxied: true }, signal);
}

/** Gives the function that makes a check of a JSON Schema, or throws if the schema cannot be used. */
export async function schemaCompiler() {
  return (await import("../../runs/schema.ts")).validatorFor;
}
