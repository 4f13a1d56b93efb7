// Agents in the place of models: which there are, and where and at which level they run.
import { statSync } from "node:fs";
import { BridgeError } from "../board/errors.ts";
import { exceeds, type Level } from "../board/task.ts";
import { expandHome, realTarget } from "../settings/paths.ts";
import { type Asked, ask } from "./ask.ts";
import type { AskRequest } from "./ask-request.ts";
import type { Bridge } from "./bridge.ts";
import { locate } from "./locate.ts";
import { isSandboxed } from "./outlook.ts";
import { type Provider, providers } from "./providers.ts";

export { MAX_ATTACHMENTS, MAX_IMAGE_BYTES } from "../runs/attachments.ts";
export type { Form } from "../runs/job-permit.ts";

/** Refuses a proxy that could answer no call. Returns its workspace. */
export function checkProxy(bridge: Bridge): string | undefined {
  if (!isSandboxed(bridge)) return proxyWorkspace(bridge);
  const message = `The proxy launches agents itself, which it may not in a sandbox or without write access to ${bridge.paths.trusted}.`;
  throw new BridgeError("SANDBOXED", message, "Start it from your own terminal.");
}

/** Where the proxy's runs may edit files. There is no such place unless agent mode is on and the ceiling allows it. */
export function proxyWorkspace({ config: { proxy, ceiling }, paths }: Bridge): string | undefined {
  if (!proxy.agentMode) return undefined;
  const folder = proxy.workspace && realTarget(expandHome(proxy.workspace, paths.home));
  if (!folder || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    const message = `proxy.agentMode is on, but proxy.workspace ${folder ? "is not a folder" : "is not set"}.`;
    throw new BridgeError("BAD_CONFIG", message, `Name the folder that it may edit in ${paths.config}.`);
  }
  return exceeds("edit", ceiling) ? undefined : folder;
}

export async function proxyAgents(bridge: Bridge): Promise<Provider[]> {
  return (await providers(bridge)).filter(({ isInstalled }) => isInstalled);
}

/** Without those that cannot be held to the proxy's level. A call to one of them is told why. */
export async function offeredAgents(bridge: Bridge): Promise<Provider[]> {
  const workspace = proxyWorkspace(bridge);
  return (await proxyAgents(bridge)).filter((agent) => agent.features.includes(levelOf(agent, workspace)));
}

function levelOf({ features }: Provider, workspace: string | undefined): Level {
  return workspace && features.includes("edit") ? "edit" : "read-only";
}

/** Like `ask`. A client sends its whole conversation each time, so the host need keep no session. */
export function askAsModel(bridge: Bridge, agent: Provider, request: AskRequest, signal: AbortSignal): Promise<Asked> {
  const workspace = proxyWorkspace(bridge);
  const there = workspace ? { ...bridge, location: locate(workspace), chosenProject: undefined } : bridge;
  const permissions = levelOf(agent, workspace);
  const ephemeral = agent.features.includes("ephemeral");
  return ask(there, { ...request, agent: agent.name, permissions, ephemeral, isImpatient: true }, signal);
}

/** Gives the function that makes a check of a JSON Schema, or throws if the schema cannot be used. */
export async function schemaCompiler() {
  return (await import("../runs/schema.ts")).validatorFor;
}
