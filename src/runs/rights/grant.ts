import type { McpServer } from "../../hosts/launch/launcher.ts";
import type { OpenRequest } from "../requests/files.ts";
import type { StepCommand } from "./step-command.ts";

/** What the asker adds to a run from outside the data folder, and so with its own authority. */
export interface Grant {
  /** The person's own runs are not counted against the hourly cap, and may be longer than the settings say. */
  isPersons?: boolean;
  /** Its task was asked before, and has come back. */
  isRepeat?: boolean;
  /** The asker prints the outcome itself. */
  isAwaited?: boolean;
  /** A program calls it as it would a model. That hears of a rate limit at once, and wants no word from the board. */
  isProxied?: boolean;
  /** Is told of each request for a permission. `settled` is set off once that has its answer. */
  onRequest?: (request: OpenRequest, settled: AbortSignal) => void;
  /** In the place of a schema. The asker has put its wording into the prompt. */
  form?: Form;
  /** For the agent that was asked, and none of its fallbacks. */
  args?: string[];
  servers?: Record<string, McpServer>;
  /** Runs in the place of any agent. */
  command?: StepCommand;
}

/** What an answer has to look like. One that does not is sent back for repair. */
export interface Form {
  wording: string;
  /** What is wrong with an answer, if anything. */
  check(answer: string): string | undefined;
}
