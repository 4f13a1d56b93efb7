import type { Tool } from "./tool.ts";
import { ADVISOR_TOOLS } from "./tools/advisor.ts";
import { BOARD_TOOLS } from "./tools/board.ts";
import { CODER_TOOLS } from "./tools/coder.ts";
import { CONSTITUTION_TOOLS } from "./tools/constitution.ts";
import { NOTE_TOOLS } from "./tools/notes.ts";
import { RAW_LOG_TOOLS } from "./tools/raw-log.ts";
import { RESERVATION_TOOLS } from "./tools/reservations.ts";
import { ROUTING_TOOLS } from "./tools/routing.ts";
import { RUN_TOOLS } from "./tools/runs.ts";
import { SEARCH_TOOLS } from "./tools/search.ts";
import { SNAPSHOT_TOOLS } from "./tools/snapshots.ts";
import { TEAM_TOOLS } from "./tools/team.ts";

export const TOOLSETS = new Map<string, Record<string, Tool>>([
  ["board", BOARD_TOOLS],
  ["coder", { ...CODER_TOOLS, ...CONSTITUTION_TOOLS }],
  ["advisor", { ...ADVISOR_TOOLS, ...RAW_LOG_TOOLS, ...CONSTITUTION_TOOLS }],
  ["team", { ...NOTE_TOOLS, ...RESERVATION_TOOLS, ...SEARCH_TOOLS, ...ROUTING_TOOLS, ...TEAM_TOOLS }],
  ["runs", { ...RUN_TOOLS, ...SNAPSHOT_TOOLS }],
]);
