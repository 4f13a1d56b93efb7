// Apart from the hosts' own registry, which every hook loads.
import { acp } from "./acp/launcher.ts";
import { agy } from "./agy/launcher.ts";
import { claude } from "./claude/launcher.ts";
import { cline } from "./cline/launcher.ts";
import { codexAppServer } from "./codex/app-server.ts";
import { codexExec } from "./codex/exec.ts";
import { copilot } from "./copilot/launcher.ts";
import { cursor } from "./cursor/launcher.ts";
import { devin } from "./devin/launcher.ts";
import { gemini } from "./gemini/launcher.ts";
import { grok } from "./grok/launcher.ts";
import { hermes } from "./hermes/launcher.ts";
import { http } from "./http/launcher.ts";
import type { Launcher } from "./launch/launcher.ts";
import { kilo, opencode } from "./opencode/launcher.ts";
import { pi } from "./pi/launcher.ts";
import { qwen } from "./qwen/launcher.ts";
import { reasonix } from "./reasonix/launcher.ts";
import { zcode } from "./zcode/launcher.ts";

/** By the host's name, or by the protocol's. */
export const LAUNCHERS: Record<string, Launcher> = {
  claude,
  codex: codexAppServer,
  "app-server": codexAppServer,
  exec: codexExec,
  copilot,
  gemini,
  opencode,
  kilo,
  pi,
  reasonix,
  qwen,
  cline,
  acp,
  http,
  zcode,
  cursor,
  hermes,
  agy,
  grok,
  devin,
};
