// MCP over Streamable HTTP. Each request gets a server of its own, so nothing is kept for a client.
import { createMcpHandler } from "@modelcontextprotocol/server";
import { briefer } from "../context/briefing.ts";
import type { Connection } from "../context/context.ts";
import { textAt } from "../hosts/common/host.ts";
import { toolsOnOffer } from "./offer.ts";
import { type Line, serverFor, titleIn } from "./server.ts";
import type { McpOptions } from "./stdio.ts";

const SESSION = "mcp-session-id";
const MAX_TITLE_CHARACTERS = 200;
const brief = briefer();

export async function answerMcp(
  shared: Connection,
  request: Request,
  body: unknown,
  options: McpOptions & Pick<Line, "onceWritten">,
) {
  const warnings = new Set<string>();
  const connection = { ...shared, warn: (message: string) => void warnings.add(message) };
  const tools = await toolsOnOffer(connection, options.toolsets);
  // Before the revision of 2026 a client says who it is only once. It then repeats its session's id, so that holds it.
  const title = textAt(body, "method") === "initialize" ? titleIn(body) : undefined;
  const client = titleIn(body) ?? Buffer.from(request.headers.get(SESSION) ?? "", "base64url").toString();
  const line = { ...options, via: "http", client, connection, warnings, brief } as const;
  const handler = createMcpHandler(({ era }) => serverFor(tools, { ...line, cancelsByClosing: era === "modern" }));
  const response = await handler.fetch(request, { parsedBody: body });
  if (title) response.headers.set(SESSION, Buffer.from(title.slice(0, MAX_TITLE_CHARACTERS)).toString("base64url"));
  return response;
}
