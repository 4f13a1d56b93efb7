import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

/** Starts `agentbridge mcp` on a scratch board and connects the official client, which calls itself `name`. */
export async function connectMcp(box, { name = "test-client", args = [], env, cwd = box.project, sdk, options } = {}) {
  const classes = sdk ?? { Client, StdioClientTransport };
  const client = new classes.Client({ name, version: "1.0.0" }, options);
  // The client would otherwise hand some of this process's own variables on.
  const blank = { LOGNAME: "", SHELL: "", TERM: "", USER: "" };
  const server = {
    command: process.execPath,
    args: [box.program, "mcp", ...args],
    cwd,
    env: { ...blank, ...box.env, ...env },
  };
  await client.connect(new classes.StdioClientTransport(server));
  const call = async (tool, input = {}, _meta) => {
    const { content, isError } = await client.callTool({ name: tool, arguments: input, _meta });
    return { text: content[0].text, isError: isError === true };
  };
  return { client, call };
}
