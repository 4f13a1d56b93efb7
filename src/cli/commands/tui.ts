import type { CommandSpec } from "../command.ts";

export const TUI_COMMANDS: CommandSpec[] = [];
