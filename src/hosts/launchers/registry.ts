// Apart from the hosts' own registry, which every hook loads.
import { acp } from "./acp.ts";
import { agy } from "./agy.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { codexAppServer } from "./codex-app-server.ts";
import { cursor } from "./cursor.ts";
import { devin } from "./devin.ts";
import { gemini } from "./gemini.ts";
import { grok } from "./grok.ts";
import { hermes } from "./hermes.ts";
import { http } from "./http.ts";
import type { Launcher } from "./launcher.ts";
import { kilo, opencode } from "./opencode.ts";
import { pi } from "./pi.ts";
import { reasonix } from "./reasonix.ts";
import { zcode } from "./zcode.ts";

/** By the host's name, or by the protocol's. */
export const LAUNCHERS: Record<string, Launcher> = {
  claude,
  codex,
  "app-server": codexAppServer,
  gemini,
  opencode,
  kilo,
  pi,
  reasonix,
  acp,
  http,
  zcode,
  cursor,
  hermes,
  agy,
  grok,
  devin,
};
