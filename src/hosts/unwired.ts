// The agents that setup does not connect. All that we need of them is to tell their commands from the person's.
// The list follows std-env's, and a test holds it to that. Its own detection takes 3.6 ms to load, stops at the first
// marker, and counts variables that the person's terminal has too.
import { slug } from "../base/input.ts";
import { hasTerminal } from "./common/ancestors.ts";
import type { Env, Host } from "./common/host.ts";

/** Variables that an agent sets only for its own commands. */
const MARKERS: Record<string, string[]> = {
  amp: ["AMP_CURRENT_THREAD_ID"],
  auggie: ["AUGMENT_AGENT"],
  goose: ["GOOSE_TERMINAL"],
  junie: ["JUNIE_DATA", "JUNIE_SHIM_PATH"],
};

export const UNWIRED: readonly Host[] = Object.entries(MARKERS).map(([name, sessionMarkers]) => ({
  name,
  sessionMarkers,
  marks: (env) => sessionMarkers.some((variable) => env[variable]),
}));

/** The variables that `hintedAgent` takes for proof. */
export const HINTS = ["AI_AGENT", "AGENT", "CLAUDE_CODE", "CODEX_SANDBOX"];

/** The agent that weaker signs point to. Hosts that have markers set these too, so they count only in the absence of those. */
export function hintedAgent(env: Env): string | undefined {
  if (env.AI_AGENT) return nameIn(env.AI_AGENT);
  // Build servers use this variable as well.
  if (/^(amp|crush|goose)$/.test(env.AGENT ?? "")) return env.AGENT;
  if (env.CLAUDE_CODE) return "claude";
  if (env.CODEX_SANDBOX) return "codex";
  const product = productAround(env);
  return product && !hasTerminal() ? product : undefined;
}

/** These give the person's terminal the same variables as their agent's commands. */
function productAround(env: Env): string | undefined {
  if (env.REPL_ID) return "replit";
  if (env.TERM_PROGRAM?.includes("kiro")) return "kiro";
  return env.EDITOR?.includes("devin") ? "devin" : undefined;
}

/** A value may carry a version, as in `claude-code_2-1-358_agent` or `name@1.2`, and the name must outlast an update. */
function nameIn(value: string): string {
  if (/^github.copilot/i.test(value)) return "copilot";
  const name = slug(value.replace(/(-cli|-code)?([@/].*|_\d.*)?$/s, "")) ?? "";
  return /^(\d*|true|yes|human|all|agentbridge)$/.test(name) ? "agent" : name;
}
