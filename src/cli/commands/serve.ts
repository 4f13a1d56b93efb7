import type { Command } from "commander";
import { command, listOption, numberUpTo } from "../command.ts";
import type { ServeOptions } from "../serve.ts";

function listening(server: Command, port: number): Command {
  return server
    .option("--port <n>", "0 takes any free one", numberUpTo(65_535), port)
    .option("--read-only", "show everything, and change nothing");
}

export const SERVE_COMMANDS = [
  command<ServeOptions>({
    name: "ui",
    summary: "Show the dashboard in a browser",
    examples: ["ui --open", "ui --read-only --port 8788"],
    define: (ui) => listening(ui, 0).option("--open", "open it in the browser"),
    run: async (call) => (await import("../serve.ts")).runServer(call, true),
  }),
  command<ServeOptions>({
    name: "serve",
    summary: "Serve the REST API, event streams, MCP over HTTP and the dashboard",
    examples: ["serve", "serve --proxy", "serve --host 0.0.0.0 --toolsets board,advisor"],
    define: (serve) =>
      listening(serve, 8787)
        .option("--host <address>", "any but loopback needs AGENTBRIDGE_TOKEN", "127.0.0.1")
        .option("--proxy", "also offer the agents as models, in OpenAI's and Anthropic's API")
        .option("--ignore-tuning", "let the proxy drop temperature and the like, instead of refusing them")
        .addOption(
          listOption("--toolsets <names...>", "those of /mcp: board (the default), coder, advisor, team, runs"),
        ),
    run: async (call) => (await import("../serve.ts")).runServer(call, false),
  }),
];
