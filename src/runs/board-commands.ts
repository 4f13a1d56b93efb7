/** What any agent may do on the board from its shell. None of these runs an agent directly or changes a setting. */
export const BOARD_COMMANDS = [
  ...["send", "inbox", "show", "claim", "question", "answer", "review", "done", "fail", "release", "cancel"],
  ...["reassign", "reopen", "depend", "comment", "wait", "board", "status", "whoami", "why"],
  ...["guidance", "checkpoint", "checkpoints", "constitution", "message", "messages", "log", "memory", "context"],
  ...["search", "reserve", "unreserve"],
];
