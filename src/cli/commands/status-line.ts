import type { CommandSpec } from "../command.ts";

export const STATUS_LINE_COMMANDS: CommandSpec[] = [];
