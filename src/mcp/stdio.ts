import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { briefer } from "../context/briefing.ts";
import { connect } from "../context/context.ts";
import { watchOutbox } from "../features/delivery/watch-outbox.ts";
import { toolsOnOffer } from "./offer.ts";
import { serverFor } from "./server.ts";
import { ReportingTransport } from "./stdio-transport.ts";

export interface McpOptions {
  toolsets?: string[];
  as?: string;
  project?: string;
}

/** Serves until stdin closes, or the SDK stops reading it. */
export async function serveMcp({ toolsets, as, project }: McpOptions): Promise<void> {
  const warnings = new Set<string>();
  const connection = connect(process.env, (message) => warnings.add(message));
  const tools = await toolsOnOffer(connection, toolsets);
  const brief = briefer();
  const transport = new ReportingTransport();
  const line = { via: "mcp", as, project, connection, warnings, brief, onceWritten: transport.onceWritten } as const;
  const stdio = serveStdio(() => serverFor(tools, { ...line, client: transport.client }), { transport });

  const closed = new AbortController();
  // After a line over 10 MiB, or a failed write, the SDK closes its transport. All that shows of it is a paused stdin.
  for (const event of ["end", "close", "pause"]) process.stdin.once(event, () => closed.abort());
  await watchOutbox(connection, closed.signal);
  await stdio.close();
  await transport.finish();
}
