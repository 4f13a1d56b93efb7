import type { Tool } from "../tool.ts";

export const RAW_LOG_TOOLS: Record<string, Tool> = {};
