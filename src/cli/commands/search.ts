import type { CommandSpec } from "../command.ts";

export const SEARCH_COMMANDS: CommandSpec[] = [];
