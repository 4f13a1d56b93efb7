import type { TuiOptions } from "../../tui/start.ts";
import { type CommandSpec, command } from "../command.ts";

export const TUI_COMMANDS: CommandSpec[] = [
  command<TuiOptions>({
    name: "tui",
    summary: "Oversee the team in the terminal: what needs you, tasks, agents, runs and activity",
    examples: ["tui", "tui --project shop", "tui --once", "tui --run run-12"],
    define: (tui) =>
      tui
        .option("--once", "print one frame and exit; it needs no terminal, and acknowledges nothing")
        .option("--run <id>", "follow this run's output"),
    run: async ({ options }) => (await import("../../tui/start.ts")).startTui(options),
  }),
];
