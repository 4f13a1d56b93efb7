import type { CommandSpec } from "../command.ts";

export const CARE_COMMANDS: CommandSpec[] = [];
