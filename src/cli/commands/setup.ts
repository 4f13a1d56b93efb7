import { Argument } from "commander";
import { choice, command, listOption } from "../command.ts";
import type { SetupOptions, UninstallOptions } from "../setup.ts";

export const SETUP_COMMANDS = [
  command<SetupOptions>({
    name: "setup",
    summary: "Connect your coding agents to the board",
    examples: [
      "setup",
      "setup --auto --dry-run",
      "setup --agent codex --as reviewer",
      "setup --relays",
      "setup status",
    ],
    define: (setup) =>
      setup
        .addArgument(new Argument("[action]", "status shows what is wired").choices(["status"]))
        .option("--auto", "wire every host that is found, and ask nothing")
        .addOption(listOption("--agent <hosts...>", "wire these hosts, found or not"))
        .addOption(choice("--scope <scope>", "whose settings to change; user by default", ["user", "project"]))
        .addOption(
          listOption(
            "--toolsets <names...>",
            "board, coder, advisor, team, runs; board,coder by default, and board,advisor for a chat app",
          ),
        )
        .option("--relays", "give Claude Code a subagent for each other agent, which relays a request to it")
        .option("--no-relays", "take those subagents out again")
        .option("--dry-run", "show the changes as a diff, and write nothing")
        .option("--repair", "wire again what was wired, with the same options"),
    run: async ({ args: [action], options }) => (await import("../setup.ts")).runSetup(action, options),
  }),
  command<UninstallOptions>({
    name: "uninstall",
    summary: "Remove what setup added; the board stays",
    examples: ["uninstall", "uninstall --agent codex --dry-run", "uninstall --purge-data"],
    define: (uninstall) =>
      uninstall
        .addOption(listOption("--agent <hosts...>", "only from these hosts"))
        .option("--dry-run", "show the changes as a diff, and write nothing")
        .option("--purge-data", "also delete the data folder, with every task in it"),
    run: async ({ options }) => (await import("../setup.ts")).runUninstall(options),
  }),
];
