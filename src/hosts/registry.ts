import { agy } from "./agy.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { cursor } from "./cursor.ts";
import { devin } from "./devin.ts";
import { claudeDesktop, vscode, windsurf, zed } from "./editors.ts";
import { gemini } from "./gemini.ts";
import { grok } from "./grok.ts";
import { hermes } from "./hermes.ts";
import type { Env, Host } from "./host.ts";
import { kilo, opencode } from "./opencode.ts";
import { pi } from "./pi.ts";
import { reasonix } from "./reasonix.ts";
import { HINTS, UNWIRED } from "./unwired.ts";
import { zcode } from "./zcode.ts";

export const HOSTS: readonly Host[] = [
  claude,
  codex,
  gemini,
  opencode,
  kilo,
  pi,
  reasonix,
  zcode,
  cursor,
  hermes,
  agy,
  grok,
  devin,
  vscode,
  zed,
  windsurf,
  claudeDesktop,
];

/** Where an agent is told its name, the first that is set. */
export const NAME_VARIABLES = ["AGENTBRIDGE_AGENT", "AGENT_BRIDGE_NAME", "AGENT_ID"];

export function hostNamed(name: string | undefined): Host | undefined {
  return HOSTS.find((host) => host.name === name);
}

/** Every variable that says "inside a host's session". */
export function sessionMarkers(): string[] {
  return [...HOSTS, ...UNWIRED]
    .flatMap((host) => [host.sessionVariable ?? [], host.pidVariable ?? [], host.sessionMarkers ?? []].flat())
    .concat(HINTS);
}

/** Whether the variables are those of a command inside Codex's or Claude Code's sandbox. */
export function marksSandbox(env: Env): boolean {
  return Boolean(env.CODEX_SANDBOX || env.CODEX_SANDBOX_NETWORK_DISABLED || env.SANDBOX_RUNTIME);
}
