import type { CommandSpec } from "../command.ts";

export const SETUP_COMMANDS: CommandSpec[] = [];
