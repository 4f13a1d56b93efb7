import type { Tool } from "./tool.ts";
import { BOARD_TOOLS } from "./tools/board.ts";
import { CONSTITUTION_TOOLS } from "./tools/constitution.ts";
import { RAW_LOG_TOOLS } from "./tools/raw-log.ts";
import { RESERVATION_TOOLS } from "./tools/reservations.ts";
import { ROUTING_TOOLS } from "./tools/routing.ts";
import { SEARCH_TOOLS } from "./tools/search.ts";

export const TOOLSETS = new Map<string, Record<string, Tool>>([
  ["board", BOARD_TOOLS],
  ["coder", { ...CONSTITUTION_TOOLS }],
  ["advisor", { ...RAW_LOG_TOOLS, ...CONSTITUTION_TOOLS }],
  ["team", { ...RESERVATION_TOOLS, ...SEARCH_TOOLS, ...ROUTING_TOOLS }],
]);
