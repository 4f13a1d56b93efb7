import { Client } from "@modelcontextprotocol/client";
import { DEFAULT_INHERITED_ENV_VARS, StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";

/** Starts an MCP server for the rest of the test, and returns a function that calls one of its tools. */
export async function toolCaller(box, name, env) {
  const notInherited = Object.fromEntries(DEFAULT_INHERITED_ENV_VARS.map((variable) => [variable, undefined]));
  const client = new Client({ name: "store-test", version: "1.0.0" });
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [box.program, "mcp", "--as", name],
      cwd: box.project,
      env: { ...notInherited, ...box.env, ...env },
    }),
  );
  return async (tool, args = {}) => {
    const { content, isError = false } = await client.callTool({ name: `bridge_${tool}`, arguments: args });
    return { text: content[0].text, isError };
  };
}
