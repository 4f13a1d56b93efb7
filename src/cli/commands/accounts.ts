import type { CommandSpec } from "../command.ts";

export const ACCOUNT_COMMANDS: CommandSpec[] = [];
