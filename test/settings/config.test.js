import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";

const SEND = "send --to réviseur --subject Cart --no-wake";
const PLAIN = '{\n  "ceiling": "read-only",\n  "agents": {\n    "Réviseur": { "host": "codex" }\n  }\n}\n';
const COMMENTED = `// Mine\n${PLAIN.replace('"agents"', '/* "ceiling": "full", */ "agents"')}`;

test.for([
  ["plain JSON", PLAIN],
  ["comments", COMMENTED],
  ["trailing commas", PLAIN.replace('"codex" }', '"codex", },')],
  ["CRLF", COMMENTED.replaceAll("\n", "\r\n")],
  ["a byte-order mark", `\ufeff${PLAIN}`],
  ["decomposed accents", PLAIN.normalize("NFD")],
])("a file with %s gives the same result", async ([, text], { box }) => {
  box.write(box.config, text);
  const { stdout, stderr } = await box.run(`${SEND} --json`);
  expect(JSON.parse(stdout)).toMatchObject({ to: "réviseur", permissions: "read-only" });
  expect(stderr).toBe("");
});

test.for(["", "// Nothing yet\n", "{}"])("the file %j means the defaults", async (text, { box }) => {
  box.write(box.config, text);
  expect((await box.json("send --subject Cart")).permissions).toBe("edit");
});

test.for([
  ["a missing comma", '{\r\n"notify": true\r\n"ceiling": "edit"}', "line 3: not valid JSON (comma expected"],
  ["a missing end", '{\n"wake": {', "line 2: not valid JSON"],
  ["an unknown level", '{\n"ceiling": "readonly"}', 'line 2: ceiling must be one of "read-only"'],
  ["a number in quotes", '{"wake": {\n"launchesPerHour": "5"}}', "line 2: wake.launchesPerHour must be a whole number"],
  ["a negative limit", '{"wake": {"launchesPerHour": -1}}', "from 0 to 10000, not -1"],
  ["a key set twice", '{"ceiling": "plan",\n"ceiling": "full"}', "line 2: ceiling is set twice"],
  ["a relative workspace", '{"workspaces": ["code"]}', "a folder's full path"],
  ["a reserved name", '{"agents": {"human": {}}}', "cannot be an agent's name"],
  ["one name in two cases", '{"agents": {"a": {},\n"A": {}}}', "line 2: the agent a is defined twice"],
  ["{{prompt}} in stdin mode", '{"agents": {"a": {"args": ["{{prompt}}"]}}}', 'needs "inputMode": "argument"'],
  ["a level in capitals", '{"constitution": {"enforcement": "Hard"}}', 'must be one of "soft", "medium", "hard"'],
  ["null for a number", '{"reservations": {"minutes": null}}', "reservations.minutes must be a whole number"],
  ["a relative capture", '{"rawLog": {"files": ["coder.log"]}}', "a file's full path"],
  ["a NUL in a text", '{"rawLog": {"files": ["/a\\u0000"]}}', "line 1: rawLog.files has a NUL character"],
  ["a list at the top", "[]", "the file must be an object"],
  ["Latin-1 text", Buffer.from(PLAIN, "latin1"), "is not UTF-8 text"],
])("%s exits with 2, names the place and the next step, and stores nothing", async ([, text, problem], { box }) => {
  box.write(box.config, text);
  const { code, stdout } = await box.run("send --subject Cart --json");
  const { error } = JSON.parse(stdout);
  expect([code, error.code]).toEqual([2, "BAD_CONFIG"]);
  expect(error.message).toContain(box.config);
  expect(error.message).toContain(problem);
  expect(error.next).toMatch(/^(Correct|Save) /);
  expect(existsSync(join(box.data, "activity.jsonl"))).toBe(false);
});

test("unknown keys warn, with their line and the nearest setting, and the command works", async ({ box }) => {
  box.write(box.config, '{\n"celing": "plan",\n"agents": {"a": {"comand": "x"}}}');
  const { code, stderr } = await box.run("send --subject Cart");
  expect(code).toBe(0);
  expect(stderr).toContain("line 2: celing is not a setting, and is ignored. Did you mean ceiling?");
  expect(stderr).toContain("line 3: agents.a.comand is not a setting, and is ignored. Did you mean command?");
});

test("a model that a configured command would never be given warns", async ({ box }) => {
  box.configure({ agents: { a: { command: "x", model: "big" }, b: { host: "codex", command: "x", model: "big" } } });
  const { stderr } = await box.run("board");
  expect(stderr.trim().split("\n")).toEqual([expect.stringContaining('the model of a is ignored without "modelArgs"')]);
});

test("a broken file does not cut a session off from its mail", async ({ box }) => {
  await box.json("send --to claude --subject Cart --no-wake");
  box.write(box.config, "{");
  const { code, text, stderr } = await box.hook("claude", "UserPromptSubmit", "s1");
  expect([code, text, stderr]).toEqual([0, expect.stringContaining("Cart"), expect.stringContaining("line 1")]);
});

test("AGENTBRIDGE_CONFIG names the file, which may not lie in the data folder", async ({ box }) => {
  box.write(join(box.home, "other", "mine.json"), PLAIN);
  expect((await box.json(SEND, { env: { AGENTBRIDGE_CONFIG: "~/other/mine.json" } })).permissions).toBe("read-only");
  const { code, stderr } = await box.run(SEND, { env: { AGENTBRIDGE_CONFIG: join(box.data, "config.json") } });
  expect([code, stderr]).toEqual([2, expect.stringContaining("is inside the data folder")]);
});
