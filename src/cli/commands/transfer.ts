import type { CommandSpec } from "../command.ts";

export const TRANSFER_COMMANDS: CommandSpec[] = [];
