import type { Tool } from "../tool.ts";

export const SNAPSHOT_TOOLS: Record<string, Tool> = {};
