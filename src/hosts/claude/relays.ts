import { readdirSync } from "node:fs";
import { join } from "node:path";
import { noteUnlessMissing } from "../../base/faults.ts";
import type { Edit, Relay, SetupInput } from "../common/wiring.ts";

/** Each relay starts this server for itself, so the main conversation is not given its tools. */
const SERVER = "agentbridge-runs";
const FILE = /^agentbridge-(.+)\.md$/;

export function relayFiles(input: SetupInput, folder: string): Edit[] {
  return input.relays.map((relay) => ({
    purpose: "relay",
    kind: "file",
    file: join(folder, "agents", `agentbridge-${stemOf(relay)}.md`),
    text: subagent(relay, input),
  }));
}

export function relayTools({ relays }: SetupInput): string[] {
  return [...new Set(relays.flatMap(toolsOf))];
}

export function relayCommands({ relays }: SetupInput): string[] {
  return relays.length > 0 ? ["agentbridge runs show"] : [];
}

export function relaysIn(folder: string, { peek }: SetupInput): string[] {
  try {
    return readdirSync(join(folder, "agents"))
      .filter((name) => FILE.test(name) && peek(join(folder, "agents", name)).includes(fullName("wait_run")))
      .map((name) => name.replace(FILE, "$1"));
  } catch (error) {
    noteUnlessMissing("looking for Claude Code's relays", error);
    return [];
  }
}

function subagent(relay: Relay, input: SetupInput): string {
  const { agent, tool, server } = relay;
  const fields = {
    name: `ask-${stemOf(relay)}`,
    description: `Relays a request to the agent ${agent}, read-only unless you say otherwise. Verify with \`agentbridge runs show RUN\`.`,
    tools: toolsOf(relay).join(", "),
    // Claude Code adds all the tools of a subagent's own server, whatever `tools` says.
    disallowedTools: relay.otherTools.map(fullName).join(", "),
    mcpServers: [{ [SERVER]: { type: "stdio", ...server } }],
    model: "haiku",
    omitClaudeMd: true,
  };
  // JSON is YAML, and leaves no doubt about a path with a colon or a quote in it.
  const head = Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
  const body = input.template("templates/relay.md").replaceAll("{{agent}}", agent).replaceAll("{{tool}}", tool);
  return `---\n${head.join("")}---\n\n${body}`;
}

function toolsOf({ tool }: Relay): string[] {
  return [tool, "wait_run"].map(fullName);
}

function fullName(tool: string): string {
  return `mcp__${SERVER}__${tool}`;
}

function stemOf({ tool }: Relay): string {
  return tool.replace(/^ask_/, "");
}
