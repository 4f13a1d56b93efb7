import { agy } from "./agy/host.ts";
import { claude } from "./claude/host.ts";
import { cline } from "./cline/host.ts";
import { codex } from "./codex/host.ts";
import type { Env, Host } from "./common/host.ts";
import { copilot } from "./copilot/host.ts";
import { cursor } from "./cursor/host.ts";
import { devin } from "./devin/host.ts";
import { claudeDesktop, vscode, windsurf, zed } from "./editors/host.ts";
import { gemini } from "./gemini/host.ts";
import { grok } from "./grok/host.ts";
import { hermes } from "./hermes/host.ts";
import { kilo, opencode } from "./opencode/host.ts";
import { pi } from "./pi/host.ts";
import { qwen } from "./qwen/host.ts";
import { reasonix } from "./reasonix/host.ts";
import { HINTS, UNWIRED } from "./unwired.ts";
import { zcode } from "./zcode/host.ts";

export const HOSTS: readonly Host[] = [
  claude,
  codex,
  copilot,
  gemini,
  opencode,
  kilo,
  pi,
  reasonix,
  qwen,
  cline,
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
  return Boolean(
    env.CODEX_SANDBOX || env.CODEX_SANDBOX_NETWORK_DISABLED || env.CODEX_NETWORK_PROXY_ACTIVE || env.SANDBOX_RUNTIME,
  );
}
