import { badInput } from "../base/input.ts";
import { quoted } from "../base/text.ts";
import type { Connection } from "../context/context.ts";
import { isEnforcementHard } from "../context/enforcement.ts";
import type { Tool } from "./tool.ts";
import { CONSTITUTION_TOOLS } from "./tools/constitution.ts";
import { agentTools } from "./tools/runs.ts";
import { TOOLSETS } from "./toolsets.ts";

/** The tools that a client of these toolsets gets, by name. */
export async function toolsOnOffer(connection: Connection, toolsets = ["board"]): Promise<Map<string, Tool>> {
  const tools = new Map(toolsets.flatMap((name) => Object.entries(toolsetNamed(name))));
  // A client with no shell could otherwise never change the board.
  if (await isEnforcementHard(connection)) for (const entry of Object.entries(CONSTITUTION_TOOLS)) tools.set(...entry);
  if (toolsets.includes("runs")) {
    const agents = await (await import("./tools/run-calls.ts")).installedAgents(connection);
    // Two names may come out alike. The first keeps the tools, and run_agent reaches the other.
    for (const [name, tool] of agents.flatMap(agentTools)) if (!tools.has(name)) tools.set(name, tool);
  }
  return tools;
}

function toolsetNamed(name: string): Record<string, Tool> {
  const tools = TOOLSETS.get(name);
  if (tools) return tools;
  throw badInput(`There is no toolset ${quoted(name, 40)}.`, `Choose from: ${[...TOOLSETS.keys()].join(", ")}.`);
}
