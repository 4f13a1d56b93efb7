import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { LaunchRequest, McpServer } from "./launcher.ts";

/** Starts a server just to ask for its tools, for a host whose allow-rules take no wildcard. */
export async function toolNames(
  name: string,
  server: McpServer,
  request: LaunchRequest,
  signal: AbortSignal,
): Promise<string[]> {
  const client = new Client({ name: "agentbridge", version: VERSION });
  const env = { ...request.env, ...server.env } as Record<string, string>;
  try {
    await client.connect(new StdioClientTransport({ ...server, env, cwd: request.cwd, stderr: "ignore" }), { signal });
    if (!client.getServerCapabilities()?.tools) return [];
    return (await client.listTools(undefined, { signal })).tools.map((tool) => tool.name);
  } catch (error) {
    throw new Error(`The MCP server ${name} did not list its tools: ${(error as Error).message}`, { cause: error });
  } finally {
    await client.close();
  }
}
