import { command, listOption } from "../command.ts";

export const HOST_COMMANDS = [
  command<{ toolsets?: string[] }>({
    name: "mcp",
    summary: "Serve the board as MCP tools, on stdin and stdout",
    examples: ["mcp", "mcp --toolsets board,advisor --as advisor"],
    define: (mcp) =>
      mcp.addOption(listOption("--toolsets <names...>", "board (the default), coder, advisor, team, runs")),
    run: async ({ options }) => (await import("../../mcp/stdio.ts")).serveMcp(options),
  }),
  command({
    name: "hook",
    summary: "Check a host's session in; takes the host's JSON on stdin",
    examples: ["hook claude", "hook codex"],
    define: (hook) =>
      hook.argument("<host>", "such as claude or codex").argument("[moment]", "for a host whose JSON does not name it"),
    run: async () => (await import("../../hook/run.ts")).runHook(process.argv.slice(2)),
  }),
  command<{ run?: string; workflow?: string; isPersons?: boolean; from?: string }>({
    name: "courier",
    summary: "Deliver what waits, then exit",
    examples: ["courier"],
    hidden: true,
    define: (courier) =>
      courier
        .option("--run <id>", "first take this run")
        .option("--workflow <id>", "first take this workflow")
        .option("--from <folder>", "whose environment it has")
        .option("--is-persons", "which the person asked for"),
    run: async ({ options }) => (await import("../../delivery/courier.ts")).runCourier(process.env, options),
  }),
];
