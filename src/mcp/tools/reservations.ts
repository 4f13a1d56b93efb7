import type { Tool } from "../tool.ts";

export const RESERVATION_TOOLS: Record<string, Tool> = {};
