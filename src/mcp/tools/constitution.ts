import type { Tool } from "../tool.ts";

export const CONSTITUTION_TOOLS: Record<string, Tool> = {};
