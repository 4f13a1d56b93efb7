import { ACCOUNT_COMMANDS } from "./commands/accounts.ts";
import { CARE_COMMANDS } from "./commands/care.ts";
import { completionCommands } from "./commands/completion.ts";
import { CONSTITUTION_COMMANDS } from "./commands/constitution.ts";
import { ENDPOINT_COMMANDS } from "./commands/endpoints.ts";
import { GUIDANCE_COMMANDS } from "./commands/guidance.ts";
import { HOST_COMMANDS } from "./commands/hosts.ts";
import { INBOX_COMMANDS } from "./commands/inbox.ts";
import { ASSIGNEE_COMMANDS, SENDER_COMMANDS } from "./commands/lifecycle.ts";
import { LIMIT_COMMANDS } from "./commands/limits.ts";
import { NOTE_COMMANDS } from "./commands/notes.ts";
import { RAW_LOG_COMMANDS } from "./commands/raw-log.ts";
import { READING_COMMANDS } from "./commands/reading.ts";
import { REMOTE_COMMANDS } from "./commands/remote.ts";
import { RESERVATION_COMMANDS } from "./commands/reservations.ts";
import { RUN_COMMANDS } from "./commands/runs.ts";
import { SEARCH_COMMANDS } from "./commands/search.ts";
import { SERVE_COMMANDS } from "./commands/serve.ts";
import { SETUP_COMMANDS } from "./commands/setup.ts";
import { SNAPSHOT_COMMANDS } from "./commands/snapshots.ts";
import { STATUS_LINE_COMMANDS } from "./commands/status-line.ts";
import { TEAM_COMMANDS } from "./commands/team.ts";
import { TRANSFER_COMMANDS } from "./commands/transfer.ts";
import { TRUST_COMMANDS } from "./commands/trust.ts";
import { TUI_COMMANDS } from "./commands/tui.ts";
import { WORKFLOW_COMMANDS } from "./commands/workflows.ts";
import { type Groups, wholeProgram } from "./program.ts";
import { runCli } from "./run.ts";

export const ALL_COMMANDS: Groups = {
  "Handing out work:": SENDER_COMMANDS,
  "Doing work:": [...ASSIGNEE_COMMANDS, ...RESERVATION_COMMANDS],
  "Running agents:": [...RUN_COMMANDS, ...SNAPSHOT_COMMANDS, ...ENDPOINT_COMMANDS, ...TRUST_COMMANDS],
  "Working past a limit:": [...LIMIT_COMMANDS, ...ACCOUNT_COMMANDS],
  "Workflows:": WORKFLOW_COMMANDS,
  "Reading:": [...INBOX_COMMANDS, ...READING_COMMANDS, ...SEARCH_COMMANDS],
  "Watching:": [...TUI_COMMANDS, ...SERVE_COMMANDS],
  "Team:": [...TEAM_COMMANDS, ...NOTE_COMMANDS],
  "Guidance:": [...GUIDANCE_COMMANDS, ...CONSTITUTION_COMMANDS, ...RAW_LOG_COMMANDS],
  "Bringing data in and out:": [...TRANSFER_COMMANDS, ...REMOTE_COMMANDS],
  "Installing and checking:": [
    ...SETUP_COMMANDS,
    ...CARE_COMMANDS,
    ...completionCommands(() => wholeProgram(ALL_COMMANDS)),
  ],
  "For hosts:": [...HOST_COMMANDS, ...STATUS_LINE_COMMANDS],
};

export function runAnyCommand(argv: string[]): Promise<void> {
  return runCli(argv, ALL_COMMANDS);
}
