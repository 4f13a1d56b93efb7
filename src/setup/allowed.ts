// What setup lets a host use without asking its user.
import { BOARD_COMMANDS } from "../runs/board-commands.ts";

/** A session that a person watches may also shape the team, and steer it. */
export const ALLOWED_COMMANDS = [
  ...BOARD_COMMANDS,
  "activity",
  "agents",
  "join",
  "guide",
  "overview",
  "who-coordinates",
];

const ours = (names: string) => names.split(" ").map((name) => `bridge_${name}`);
const CONSTITUTION = ["read_constitution", "check_section"];

/** Each toolset, with its tools but for those that start a program, close a round, archive or make a project. */
export const TOOLSETS = new Map([
  ["board", ours("send inbox show claim done question answer review update wait board status agents")],
  ["coder", ["write_checkpoint", "read_guidance", "ack_guidance", ...CONSTITUTION]],
  ["advisor", ["write_guidance", "read_checkpoints", "get_bridge_status", "read_raw_log", ...CONSTITUTION]],
  ["team", ["send_message", "check_messages", ...ours("reserve search context log activity whoami who_coordinates")]],
]);
