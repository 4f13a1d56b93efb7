import { parse } from "shell-quote";
import { badInput } from "../../base/input.ts";
import { quoted } from "../../base/text.ts";
import { MAX_COMMAND_CHARACTERS } from "../../board/model/landing.ts";
import { HAS_SH } from "../../platform/facts.ts";

/** Splits a command as a shell would. What only a shell can do is refused, as passing it on as words would skip half a check. */
export function wordsOf(command: string): string[] {
  const refuse = (problem: string) =>
    badInput(
      `The command ${quoted(command, 200)} ${problem}.`,
      "It is run without a shell. Put it into a script, or write it as: sh -c 'npm run lint && npm test'",
    );
  if (command.length > MAX_COMMAND_CHARACTERS)
    throw refuse(`is over the limit of ${MAX_COMMAND_CHARACTERS} characters`);
  if (/[\0\r\n]/.test(command.trim())) throw refuse("has more than one line");
  // A Windows path is full of backslashes.
  const options = { escape: HAS_SH ? "\\" : "^" };
  const variable = (name: string) => {
    if (name) throw refuse(`names the variable $${name}`);
    return "$";
  };
  const words = parse(command, variable, options).map((word) => {
    if (typeof word === "string") return word;
    if ("pattern" in word) return word.pattern;
    throw refuse(`has ${"op" in word ? word.op : "a comment"} in it`);
  });
  const [program = ""] = words;
  if (program === "") throw badInput("The command is empty.", "Give one, such as 'npm test'.");
  if (/^\w+=/.test(program))
    throw badInput(`The command ${quoted(command, 200)} starts with a variable.`, "Put env before it.");
  return words;
}
