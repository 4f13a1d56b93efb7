import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isFlag } from "../../src/args/arg.ts";
import { WHOLE_PROGRAM } from "../../src/cli/all-commands.ts";
import { commandNamed, commandsOf, GLOBAL_OPTIONS, optionsOf } from "../../src/cli/commands.ts";
import { parse } from "../../src/cli/parse.ts";
import { CHECKOUT } from "../support/scratch.js";

const { verbs } = WHOLE_PROGRAM;
const commands = commandsOf(verbs);
const namesOf = (some) => some.map(({ name }) => name);

test("every verb is on a face, and has the code and the result that its faces need", () => {
  expect(namesOf(verbs.filter(({ cli, mcp, http, library }) => !(cli || mcp || http || library)))).toEqual([]);
  expect(namesOf(verbs.filter(({ run, inTerminal }) => !run && !inTerminal))).toEqual([]);
  expect(namesOf(verbs.filter(({ run, mcp, http, library }) => !run && (mcp || http || library)))).toEqual([]);
  expect(namesOf(verbs.filter(({ result, http, library }) => !result && (http || library)))).toEqual([]);
});

test("no route, method or command is declared twice", () => {
  const all = verbs.flatMap(({ name, cli, http, library }) =>
    [cli && `command ${name}`, http?.at, library && `method ${library}`].flat().filter(Boolean),
  );
  expect(all.filter((one, index) => all.indexOf(one) !== index)).toEqual([]);
});

test("an option that several actions of a command share takes a value in all of them, or in none", () => {
  for (const command of commands) {
    const options = [...GLOBAL_OPTIONS, ...command.verbs.flatMap(optionsOf)];
    const clashing = options.filter((one) =>
      options.some((other) => other.name === one.name && isFlag(other) !== isFlag(one)),
    );
    expect(namesOf(clashing), command.name).toEqual([]);
  }
});

test("every example in the help is a command line that can be read", () => {
  for (const { name, examples } of commands) {
    for (const example of examples) {
      const [line] = example.split(/ (?:<<|> )/);
      const argv = line.match(/'[^']*'|\S+/g).map((word) => word.replace(/^'|'$/g, ""));
      expect(parse(argv, commands).verb.name.split(" ")[0], example).toBe(name);
    }
  }
});

const IN_A_SENTENCE = /\\`agentbridge ([a-z][a-z-]*(?: [^`\n]*)?)\\`|"[A-Z][^"`\n]*`agentbridge ([a-z][^`\n]*)`/g;
const SUGGESTED = /\bsuggest\("([a-z -]+)"(?:[^{}()\n]*\{ ([^}]*) \})?/g;
const namesIn = (text, pattern) => [...text.matchAll(pattern)].map(([, name]) => name);

function sourceTexts() {
  const folder = join(CHECKOUT, "src");
  const files = readdirSync(folder, { recursive: true }).filter((path) => /\.tsx?$/.test(path));
  return files.map((path) => [path, readFileSync(join(folder, path), "utf8")]);
}

/** Why a command that we advise would be refused, if it would. */
function faultIn([name, action], flags) {
  if (name === "help") return undefined;
  const command = commandNamed(name, commands);
  if (!command) return `no command ${name}`;
  const isAction = command.verbs.length > 1 && /^[a-z]+$/.test(action ?? "");
  const verb = isAction ? command.verbs.find((one) => one.name === `${name} ${action}`) : undefined;
  if (isAction && !verb) return `no action ${action}`;
  const known = [...namesOf([...GLOBAL_OPTIONS, ...(verb ? [verb] : command.verbs).flatMap(optionsOf)]), "help"];
  const unknown = flags.find((flag) => !known.includes(flag));
  return unknown && `no --${unknown}`;
}

test("every command that a message or a next step names exists, with its action and its flags", () => {
  const advice = sourceTexts().flatMap(([path, text]) => [
    ...[...text.matchAll(IN_A_SENTENCE)].map(([, inTemplate, inString]) => {
      const line = inTemplate ?? inString;
      return [path, line.split(" "), namesIn(line, / --([a-z-]+)/g)];
    }),
    ...[...text.matchAll(SUGGESTED)].map(([, verb, options = ""]) => [
      path,
      verb.split(" "),
      namesIn(options, /(?:^|, )(\w+):/g),
    ]),
  ]);
  expect(advice.length).toBeGreaterThan(250);
  const faults = advice.flatMap(([path, words, flags]) => {
    const fault = faultIn(words, flags);
    return fault ? `${path}: ${words.join(" ")}: ${fault}` : [];
  });
  expect(faults).toEqual([]);
});
