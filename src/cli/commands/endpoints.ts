import type { CommandSpec } from "../command.ts";

export const ENDPOINT_COMMANDS: CommandSpec[] = [];
