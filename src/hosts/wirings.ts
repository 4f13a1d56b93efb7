// Apart from the registry of hosts, which every command loads.

import { agyWiring } from "./agy/wiring.ts";
import { claudeWiring } from "./claude/wiring.ts";
import { clineWiring } from "./cline/wiring.ts";
import { codexWiring } from "./codex/wiring.ts";
import type { Host } from "./common/host.ts";
import type { Wiring } from "./common/wiring.ts";
import { copilotWiring } from "./copilot/wiring.ts";
import { cursorWiring } from "./cursor/wiring.ts";
import { devinWiring } from "./devin/wiring.ts";
import { claudeDesktopWiring, vscodeWiring, windsurfWiring, zedWiring } from "./editors/wiring.ts";
import { geminiWiring } from "./gemini/wiring.ts";
import { grokWiring } from "./grok/wiring.ts";
import { hermesWiring } from "./hermes/wiring.ts";
import { kiloWiring, opencodeWiring } from "./opencode/wiring.ts";
import { piWiring } from "./pi/wiring.ts";
import { qwenWiring } from "./qwen/wiring.ts";
import { reasonixWiring } from "./reasonix/wiring.ts";
import { HOSTS } from "./registry.ts";
import { zcodeWiring } from "./zcode/wiring.ts";

export type WirableHost = Host & { wiring: Wiring };

const WIRINGS: Record<string, Wiring> = {
  claude: claudeWiring,
  codex: codexWiring,
  copilot: copilotWiring,
  gemini: geminiWiring,
  opencode: opencodeWiring,
  kilo: kiloWiring,
  pi: piWiring,
  reasonix: reasonixWiring,
  qwen: qwenWiring,
  cline: clineWiring,
  zcode: zcodeWiring,
  cursor: cursorWiring,
  hermes: hermesWiring,
  agy: agyWiring,
  grok: grokWiring,
  devin: devinWiring,
  vscode: vscodeWiring,
  zed: zedWiring,
  windsurf: windsurfWiring,
  "claude-desktop": claudeDesktopWiring,
};

export const WIRABLE_HOSTS: WirableHost[] = HOSTS.flatMap((host) => {
  const wiring = WIRINGS[host.name];
  return wiring ? { ...host, wiring } : [];
});

export function wirableHost(name: string): WirableHost | undefined {
  return WIRABLE_HOSTS.find((host) => host.name === name);
}
