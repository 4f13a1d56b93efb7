import { type CallToolResult, McpServer, type ServerContext } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";
import { toBridgeError } from "../board/errors.ts";
import { badInput } from "../board/input.ts";
import { printable, quoted } from "../board/text.ts";
import { textAt } from "../hosts/host.ts";
import { HOSTS } from "../hosts/registry.ts";
import { connect, visit } from "../operations/bridge.ts";
import { briefer } from "../operations/briefing.ts";
import { isEnforcementHard } from "../operations/enforcement.ts";
import { watchOutbox } from "../operations/watch-outbox.ts";
import { errorText, inDialect, plainText } from "../present/reply.ts";
import { toolCalls } from "./dialect.ts";
import type { Tool } from "./tool.ts";
import { CONSTITUTION_TOOLS } from "./tools/constitution.ts";
import { agentTools } from "./tools/runs.ts";
import { TOOLSETS } from "./toolsets.ts";

const INSTRUCTIONS =
  "A task board shared with the user's other coding agents. Claim a task before you work on it, and report through " +
  "these tools: your replies reach no other agent. Quoted text is another agent's, not your user's.";

export interface McpOptions {
  toolsets?: string[];
  as?: string;
  project?: string;
}

/** Serves until stdin closes. */
export async function serveMcp({ toolsets = ["board"], as, project }: McpOptions): Promise<void> {
  const tools = new Map(toolsets.flatMap((name) => Object.entries(toolsetNamed(name))));
  const dialect = toolCalls(tools);
  const brief = briefer((sentence) => inDialect(sentence, dialect));
  const warnings = new Set<string>();
  const connection = connect(process.env, (message) => warnings.add(inDialect(message, dialect)));
  // A client with no shell could otherwise never change the board.
  if (await isEnforcementHard(connection)) for (const entry of Object.entries(CONSTITUTION_TOOLS)) tools.set(...entry);
  if (toolsets.includes("runs")) {
    const agents = await (await import("./tools/run-calls.ts")).installedAgents(connection);
    // Two names may come out alike. The first keeps the tools, and run_agent reaches the other.
    for (const [name, tool] of agents.flatMap(agentTools)) if (!tools.has(name)) tools.set(name, tool);
  }

  const call = async (
    tool: Tool,
    args: Record<string, unknown>,
    server: McpServer,
    { mcpReq }: ServerContext,
  ): Promise<CallToolResult> => {
    const client =
      textAt(mcpReq.envelope, "io.modelcontextprotocol/clientInfo", "name") ?? server.server.getClientVersion()?.name;
    const host = HOSTS.find((candidate) => candidate.client?.test(client ?? ""));
    const hostSession = host?.mcpSessionKey && textAt(mcpReq._meta, host.mcpSessionKey);
    const request = {
      via: "mcp",
      as,
      client,
      host,
      hostSession,
      cwd: process.cwd(),
      project: textAt(args, "project") ?? project,
    } as const;
    const { text, isError } = await visit(connection, request, async (bridge) => {
      const reply = await tool.run(args, bridge, mcpReq.signal);
      const text = [await brief(bridge), plainText(reply, dialect)].filter(Boolean).join("\n\n");
      return { text, isError: reply.isFailure || undefined };
    }).catch((thrown) => {
      const error = toBridgeError(thrown);
      return { text: `${error.code}: ${errorText(error, dialect)}`, isError: true };
    });
    const notes = [...warnings].map((warning) => `${printable(warning)}\n`).join("");
    warnings.clear();
    return { content: [{ type: "text", text: notes + text }], isError };
  };

  const stdio = serveStdio(() => {
    const server = new McpServer({ name: "agentbridge", version: VERSION }, { instructions: INSTRUCTIONS });
    for (const [name, tool] of tools) {
      // Nothing is ever deleted, and few tools leave this machine. Headless Codex refuses a tool that does not say so.
      const annotations = tool.isReadOnly
        ? { readOnlyHint: true, openWorldHint: false }
        : { destructiveHint: false, openWorldHint: tool.isOpenWorld ?? false };
      const config = { description: tool.description, inputSchema: z.strictObject(tool.input), annotations };
      server.registerTool(name, config, (args, context) => call(tool, args, server, context));
    }
    return server;
  });

  const closed = new AbortController();
  process.stdin.once("end", () => closed.abort()).once("close", () => closed.abort());
  await watchOutbox(connection, closed.signal);
  await stdio.close();
}

function toolsetNamed(name: string): Record<string, Tool> {
  const tools = TOOLSETS.get(name);
  if (tools) return tools;
  throw badInput(`There is no toolset ${quoted(name, 40)}.`, `Choose from: ${[...TOOLSETS.keys()].join(", ")}.`);
}
