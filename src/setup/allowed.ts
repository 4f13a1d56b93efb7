// What setup lets a host use without asking its user.
import { BOARD_COMMANDS } from "../runs/board-commands.ts";

/** A session that a person watches may also shape the team, and steer it. */
export const ALLOWED_COMMANDS = [
  ...BOARD_COMMANDS,
  "activity",
  "report",
  "agents",
  "join",
  "guide",
  "overview",
  "who-coordinates",
];

const ours = (names: string) => names.split(" ").map((name) => `bridge_${name}`);
const CONSTITUTION = ["read_constitution", "check_section"];

/** Asking an agent is held to the ceiling, as sending it a task is. Each agent also has two tools of its own. */
export const RUN_TOOLS = [
  ...["run_agent", "wait_run", "check_run", "cancel_run", "list_runs", "providers", "read_artifact"],
  ...["run_workflow", "wait_workflow", "check_quota"],
  ...["create_snapshot", "list_snapshots", "diff_snapshot"],
];

/** Each toolset, with its tools but for those that wake, diagnose, close a round, archive, make a project or roll back. */
export const TOOLSETS = new Map([
  ["board", ours("send inbox show diff claim done question answer review update wait board status agents")],
  ["coder", ["write_checkpoint", "read_guidance", "ack_guidance", ...CONSTITUTION]],
  ["advisor", ["write_guidance", "read_checkpoints", "get_bridge_status", "read_raw_log", ...CONSTITUTION]],
  [
    "team",
    ["send_message", "check_messages", ...ours("reserve search context log activity report whoami who_coordinates")],
  ],
  ["runs", RUN_TOOLS],
]);
