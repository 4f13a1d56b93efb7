import type { CommandSpec } from "../command.ts";

export const RESERVATION_COMMANDS: CommandSpec[] = [];
