import { badInput } from "../base/input.ts";
import { quoted } from "../base/text.ts";
import type { Connection } from "../context/context.ts";
import { isEnforcementHard } from "../context/enforcement.ts";
import { VERBS } from "../features/all-verbs.ts";
import { CONSTITUTION_VERBS } from "../features/constitution/verbs.ts";
import { agentVerbs } from "../features/runs/ask-verbs.ts";
import { TOOLSET_NAMES, type Toolset } from "../verbs/verb.ts";
import { type Tool, toolsOf } from "./tools.ts";

const TOOLS = toolsOf(VERBS);

/** The tools that a client of these toolsets gets. */
export async function toolsOnOffer(connection: Connection, names = ["board"]): Promise<Tool[]> {
  const toolsets = names.map(toolsetNamed);
  const tools = toolsets.flatMap((toolset) => TOOLS.filter((tool) => tool.toolsets.includes(toolset)));
  // A client with no shell could otherwise never change the board.
  if (await isEnforcementHard(connection)) tools.push(...toolsOf(CONSTITUTION_VERBS));
  if (toolsets.includes("runs")) {
    // Only a server with this toolset pays for loading the launchers.
    const agents = await (await import("../features/team/providers.ts")).installedAgents(connection);
    for (const agent of agents) tools.push(...toolsOf(agentVerbs(agent)));
  }
  // Two agents' names may come out alike. The first keeps the tools, and run_agent reaches the other.
  return tools.filter((tool, index) => tools.findIndex(({ name }) => name === tool.name) === index);
}

function toolsetNamed(name: string): Toolset {
  const toolset = TOOLSET_NAMES.find((known) => known === name);
  if (toolset) return toolset;
  throw badInput(`There is no toolset ${quoted(name, 40)}.`, `Choose from: ${TOOLSET_NAMES.join(", ")}.`);
}
