import type { CommandSpec } from "../command.ts";

export const NOTE_COMMANDS: CommandSpec[] = [];
