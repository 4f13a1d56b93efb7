import { expect, test } from "vitest";
import { WHOLE_PROGRAM } from "../../src/cli/all-commands.ts";
import { commandsOf } from "../../src/cli/commands.ts";
import { explain } from "../../src/cli/explain.ts";
import { parse } from "../../src/cli/parse.ts";
import { EVERYDAY, TOPIC_NAMES } from "../../src/cli/topics.ts";

const commands = commandsOf(WHOLE_PROGRAM.verbs);
const names = commands.flatMap(({ name, isHidden }) => (isHidden ? [] : name));
const answerTo = (line) => explain(parse(line.split(" "), commands), commands);
const listedIn = (help) => [...help.matchAll(/^ {2}([a-z][a-z-]*) /gm)].map(([, name]) => name);

test("the short help has at most 45 lines, and leads to every topic", () => {
  const help = answerTo("--help");
  expect(answerTo("help")).toBe(help);
  expect(help.split("\n").length).toBeLessThanOrEqual(45);
  for (const topic of TOPIC_NAMES) expect(help).toContain(`\n  help ${topic} `);
  expect(help).toContain("help --all");
  expect(help).toMatch(/^ {2}show ID +Read a task/m);
  expect(help).toMatch(/^ {2}release ID +Put a task off/m);
});

test("no overview is wider than 80 columns", () => {
  const lines = ["", " --all", ...TOPIC_NAMES.map((name) => ` ${name}`)].map((rest) => answerTo(`help${rest}`));
  expect(lines.flatMap((text) => text.split("\n")).filter(({ length }) => length > 80)).toEqual([]);
});

test("every form in the short help can be typed as it stands", () => {
  for (const form of Object.values(EVERYDAY).flat())
    expect(parse(form.split(" "), commands).verb.name).toBe(form.split(" ")[0]);
});

test("every command is in exactly one topic, in the whole list, and has an example", () => {
  const inTopics = TOPIC_NAMES.filter((name) => name !== "choosing").flatMap((name) =>
    listedIn(answerTo(`help ${name}`)),
  );
  expect(inTopics.toSorted()).toEqual(names.toSorted());
  expect(listedIn(answerTo("help --all"))).toEqual([...inTopics, "help"]);
  expect(answerTo("--help --all")).toBe(answerTo("help --all"));
  for (const name of names) expect(answerTo(`help ${name}`)).toContain(`Examples:\n  agentbridge ${name}`);
});

test("no topic has the name of a command, and one says which command to choose", () => {
  expect(TOPIC_NAMES.filter((topic) => commands.some(({ name, alias }) => [name, alias].includes(topic)))).toEqual([]);
  expect(listedIn(answerTo("help choosing"))).toEqual(["send", "ask", "workflow", "comment", "message", "guide"]);
});

test.for([
  ["help sned", "Did you mean send?"],
  ["help stering", "Did you mean steering?"],
  ["snapshto", "Did you mean snapshot?"],
  ["hlep", "Did you mean help?"],
  ["limits", "agentbridge help limits"],
  ["defer 3", "agentbridge release ID"],
  ["constructor", "Unknown command"],
])("%s is refused with the way on", ([line, advice]) => {
  expect.assertions(2);
  try {
    answerTo(line);
  } catch ({ code, message, next }) {
    expect(code).toBe("BAD_INPUT");
    expect(`${message} ${next}`).toContain(advice);
  }
});
