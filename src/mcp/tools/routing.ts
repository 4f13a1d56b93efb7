import type { Tool } from "../tool.ts";

export const ROUTING_TOOLS: Record<string, Tool> = {};
