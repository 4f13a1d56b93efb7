import type { CommandSpec } from "../command.ts";

export const CONSTITUTION_COMMANDS: CommandSpec[] = [];
