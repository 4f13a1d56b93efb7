import { type CallToolResult, McpServer, SdkError, type ServerContext } from "@modelcontextprotocol/server";
import { toBridgeError } from "../base/errors.ts";
import { printable } from "../base/text.ts";
import type { briefer } from "../context/briefing.ts";
import { type Connection, withContext } from "../context/context.ts";
import { textAt } from "../hosts/common/host.ts";
import { HOSTS } from "../hosts/registry.ts";
import { errorText, inDialect, plainText } from "../replies/reply.ts";
import { HUNG_UP } from "../verbs/verb.ts";
import { toolCalls } from "./dialect.ts";
import { inputSchemaOf } from "./input-schema.ts";
import { instructionsFor } from "./instructions.ts";
import { runTool, type Tool } from "./tools.ts";

const CLIENT_INFO = "io.modelcontextprotocol/clientInfo";

/** The title by which a client introduces itself in a message, in either revision of the protocol. */
export function titleIn(message: unknown): string | undefined {
  return textAt(message, "params", "clientInfo", "name") ?? textAt(message, "params", "_meta", CLIENT_INFO, "name");
}

/** What a transport knows of its client. */
export interface Line {
  via: "mcp" | "http";
  as?: string;
  project?: string;
  /** Its title, if the call itself may not have it. */
  client?: string;
  /** Only over HTTP, since the revision of 2026, is closing the connection the way to cancel a call. */
  cancelsByClosing?: boolean;
  connection: Connection;
  /** Filled by the connection, and told with the next result. */
  warnings: Set<string>;
  brief: ReturnType<typeof briefer>;
  /** Has `work` done once the result of this call has been written, and never if it is not. */
  onceWritten(call: ServerContext["mcpReq"], work: () => Promise<unknown>): void;
}

export function serverFor(tools: Tool[], line: Line): McpServer {
  const { via, as, connection, warnings, brief } = line;
  // The SDK would otherwise promise a notification that we never send.
  const capabilities = { tools: { listChanged: false } };
  const instructions = instructionsFor(tools, line);
  const server = new McpServer({ name: "agentbridge", version: VERSION }, { instructions, capabilities });
  const canCheckpoint = tools.some(({ name }) => name === "write_checkpoint");
  const dialect = toolCalls(tools);
  const restate = (sentence: string) => inDialect(sentence, dialect);

  const call = async (
    tool: Tool,
    args: Record<string, unknown>,
    { mcpReq }: ServerContext,
  ): Promise<CallToolResult> => {
    const client =
      textAt(mcpReq.envelope, CLIENT_INFO, "name") ?? server.server.getClientVersion()?.name ?? line.client;
    const host = HOSTS.find((candidate) => candidate.client?.test(client ?? ""));
    const hostSession = [host?.parentSession?.mcpKey, host?.mcpSessionKey]
      .map((key) => key && textAt(mcpReq._meta, key))
      .find(Boolean);
    const project = textAt(args, "project") ?? line.project;
    const request = { via, as, client, host, hostSession, cwd: process.cwd(), project };
    const signal = line.cancelsByClosing ? mcpReq.signal : tellingHangUps(mcpReq.signal);
    let onWritten: (() => Promise<unknown>) | undefined;
    const { text, isError } = await withContext(connection, request, async (context) => {
      const reply = await runTool(tool, args, context, signal);
      const briefing = await brief(context, restate, canCheckpoint);
      const text = [briefing.text, plainText(reply, dialect)].filter(Boolean).join("\n\n");
      onWritten = () => {
        briefing.markGiven();
        return context.receipts.record("text");
      };
      return { text, isError: reply.isFailure || undefined };
    }).catch((thrown) => {
      onWritten = undefined;
      const error = toBridgeError(thrown);
      return { text: `${error.code}: ${errorText(error, dialect)}`, isError: true };
    });
    // The SDK drops the result of a canceled call.
    if (signal.aborted) return { content: [] };
    if (onWritten) line.onceWritten(mcpReq, onWritten);
    const notes = [...warnings].map((warning) => `${printable(restate(warning))}\n`).join("");
    warnings.clear();
    return { content: [{ type: "text", text: notes + text }], isError };
  };

  for (const tool of tools) {
    // Both hints are true if left out, and headless Codex then refuses a tool that the user has not approved.
    const { isReadOnly, isDestructive: destructiveHint = false, isOpenWorld: openWorldHint = false } = tool;
    const annotations = isReadOnly ? { readOnlyHint: true, openWorldHint } : { destructiveHint, openWorldHint };
    const config = { description: tool.description, inputSchema: inputSchemaOf(tool), annotations };
    server.registerTool(tool.name, config, (args, request) => call(tool, args, request));
  }
  return server;
}

/** The SDK sets one signal off for both: with the client's words for a cancel, and with an error for a closed connection. */
function tellingHangUps(signal: AbortSignal): AbortSignal {
  const own = new AbortController();
  const pass = () => own.abort(signal.reason instanceof SdkError ? HUNG_UP : undefined);
  if (signal.aborted) pass();
  signal.addEventListener("abort", pass);
  return own.signal;
}
