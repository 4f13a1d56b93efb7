import type { CommandSpec } from "../command.ts";

export const GUIDANCE_COMMANDS: CommandSpec[] = [];
