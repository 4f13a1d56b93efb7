import { ACTIONS } from "../board/model/lifecycle.ts";

/** What any agent may do on the board from its shell. None of these runs an agent directly or changes a setting. */
export const BOARD_COMMANDS = [
  ...["send", "inbox", "show", "diff"],
  // The two verdicts are given with `review`.
  ...ACTIONS.filter((action) => action !== "approve" && action !== "changes"),
  ...["plan", "edit", "depend", "wait", "board", "status", "whoami", "why"],
  ...["guidance", "checkpoint", "checkpoints", "constitution", "message", "messages", "log", "memory", "context"],
  ...["search", "reserve", "unreserve"],
];
