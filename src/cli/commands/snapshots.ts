import type { CommandSpec } from "../command.ts";

export const SNAPSHOT_COMMANDS: CommandSpec[] = [];
