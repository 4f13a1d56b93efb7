import { type Command, commandNamed } from "./commands.ts";
import { helpOf } from "./help.ts";
import { shortHelp, topicHelp, wholeHelp } from "./overview.ts";
import type { Question } from "./parse.ts";
import { unknownCommand } from "./unknown-command.ts";

/** Answers a line that runs no command. */
export function explain(question: Question, commands: Command[]): string {
  if (question.asks === "version") return VERSION;
  if (question.asks === "unknown") throw unknownCommand(question.word, commands);
  const { about, isAll } = question;
  if (about === undefined || about === "help") return isAll ? wholeHelp(commands) : shortHelp(commands);
  const command = commandNamed(about, commands);
  const help = command ? helpOf(command) : topicHelp(about, commands);
  if (help === undefined) throw unknownCommand(about, commands, true);
  return help;
}
