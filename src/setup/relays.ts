import { badInput } from "../base/input.ts";
import { toolStem } from "../base/tool-names.ts";
import type { Relay } from "../hosts/common/wiring.ts";
import { WIRABLE_HOSTS } from "../hosts/wirings.ts";
import type { Paths } from "../settings/paths.ts";
import { RUN_TOOLS } from "./allowed.ts";
import type { Install } from "./receipts.ts";
import { serverOf } from "./scripts.ts";

export const RELAY_HOSTS = WIRABLE_HOSTS.filter(({ wiring }) => wiring.relayed);

/** The agents that can be asked now, or why that cannot be told. Most setups have no need to know. */
export type Agents = PromiseSettledResult<string[]>;

/** Gives installs today's agents, where their rules or relays name them. `ownName` is a host's name on the board. */
export function withAgents(
  installs: Install[],
  wantsRelays: boolean | undefined,
  found: Agents,
  ownName: (host: string) => string,
): Install[] {
  if (wantsRelays && !installs.some(takesRelays)) {
    const hosts = RELAY_HOSTS.map(({ wiring }) => wiring.title).join(" or ");
    throw badInput(
      `--relays is for ${hosts}, which is not among the hosts chosen.`,
      "Run `agentbridge setup --relays`.",
    );
  }
  return installs.map(({ agents: _, relays: before, ...install }) => {
    const hasRelays = takesRelays(install) && (wantsRelays ?? before !== undefined);
    const hasRuns = install.toolsets.includes("runs");
    if (!hasRelays && !hasRuns) return install;
    if (found.status === "rejected") throw found.reason;
    // Of two names that come out alike, the server gives the tools to the first.
    const agents = found.value.filter(
      (agent, _, all) => all.find((one) => toolStem(one) === toolStem(agent)) === agent,
    );
    const others = agents.filter((agent) => agent !== ownName(install.host));
    return { ...install, agents: hasRuns ? agents : undefined, relays: hasRelays ? others : undefined };
  });
}

export function relaysOf({ host, relays = [] }: Install, paths: Paths): Relay[] {
  const server = serverOf(paths, ["mcp", "--toolsets", "runs"]);
  const all = [...RUN_TOOLS, "rollback_snapshot", ...[host, ...relays].flatMap(toolsFor)];
  return relays.map((agent) => {
    const tool = `ask_${toolStem(agent)}`;
    return { agent, tool, server, otherTools: all.filter((other) => other !== tool && other !== "wait_run") };
  });
}

export function toolsFor(agent: string): string[] {
  return ["ask", "dispatch"].map((verb) => `${verb}_${toolStem(agent)}`);
}

function takesRelays({ host }: Install): boolean {
  return RELAY_HOSTS.some(({ name }) => name === host);
}
