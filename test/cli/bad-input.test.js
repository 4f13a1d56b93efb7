import { existsSync } from "node:fs";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";

const manyFiles = (amount) => Array.from({ length: amount }, (_, index) => `f${index}`);

const CASES = [
  ["an empty subject", ["send", "--subject", " "], 2, "subject is missing or empty"],
  ["no subject", ["send", "--to", "codex"], 2, "subject is missing or empty"],
  ["a long subject", ["send", "--subject", "字".repeat(501)], 2, "501 characters; the limit is 500"],
  ["too many files", ["send", "--subject", "S", "--files", ...manyFiles(1001)], 2, "1001 files"],
  ["a long body", ["send", "--subject", "S", "--body-file", "-"], 2, "512 KiB", "x".repeat(512 * 1024 + 1)],
  ["a body in Latin-1", ["send", "--subject", "S", "--body-file", "-"], 2, "not UTF-8", Buffer.from("café", "latin1")],
  ["a missing body file", ["send", "--subject", "S", "--body-file", "nope.md"], 2, '"nope.md" cannot be read'],
  ["a folder as body file", ["send", "--subject", "S", "--body-file", "."], 2, "EISDIR"],
  [
    "a body given twice",
    ["send", "--subject", "S", "--body", "a", "--body-file", "-"],
    2,
    "Both --body and --body-file",
  ],
  ["an unknown flag", ["send", "--subjct", "S"], 2, "Did you mean --subject?"],
  ["an unknown command", ["sned"], 2, "Did you mean send?"],
  ["an unknown priority", ["send", "--subject", "S", "--priority", "high"], 2, "normal, urgent, blocker"],
  ["an unknown name", ["send", "--subject", "S", "--to", "codx"], 3, "Did you mean codex?"],
  ["an unknown reviewer", ["send", "--subject", "S", "--reviewer", "clade"], 3, "Did you mean claude?"],
  ["an unknown project", ["send", "--subject", "S", "--project", "nope"], 3, "no project named nope"],
  ["an unknown dependency", ["send", "--subject", "S", "--after", "7"], 3, "no task 7"],
  ["a name that is a path", ["inbox", "--as", "../x"], 2, "not a valid name"],
  ["a level above the ceiling", ["send", "--subject", "S", "--permissions", "full"], 5, "above the ceiling"],
  ["an id that is no number", ["show", "abc"], 2, "not a task id"],
  ["an unknown id", ["claim", "9"], 3, "no task 9"],
  ["a question without text", ["question", "1"], 2, "needs a body"],
  ["an answer of one word without an id", ["answer", "yes"], 2, "was read as the task's id"],
  ["a limit that is no number", ["board", "--limit", "ten"], 2, "whole number"],
  ["an ambiguous date", ["activity", "--since", "01/02/2026"], 2, "not a time"],
  ["two ways to clean", ["clean", "--all", "--days", "1"], 2, "cannot be used with"],
  ["an unknown toolset", ["mcp", "--toolsets", "nope"], 2, "no toolset"],
];

test.for(CASES)("%s is refused with its cause and a next step", async ([, args, code, cause, input], { box }) => {
  const text = await box.run(args, { input });
  expect(text).toMatchObject({ code, stdout: "", stderr: expect.stringContaining(cause) });
  expect(text.stderr.trimEnd().split("\n")).toHaveLength(2);

  const json = await box.run([...args, "--json"], { input });
  expect(json.code).toBe(code);
  expect(JSON.parse(json.stdout)).toEqual({
    error: {
      code: expect.stringMatching(/^[A-Z_]+$/),
      message: expect.stringContaining(cause),
      next: expect.stringMatching(/\w/),
    },
  });
  expect(existsSync(box.data)).toBe(false);
});

test.for([
  [["tasks"], "`agentbridge board`"],
  [["approve", "1"], "review ID approve"],
  [["stop", "1"], "cancel ID"],
  [["retry", "1"], "reopen ID"],
  [["send", "codex", "Add", "a", "retry"], "`agentbridge send codex 'Add a retry"],
  [["done", "3", "4"], "after --result"],
  [["comment", "Looks fine"], "`agentbridge comment 12 '"],
  [["setup", "claude"], "after --agent"],
  [["workflow", "run", "review", "--implementer", "codex"], "--input NAME=VALUE"],
])("the natural guess %j is shown the right form", async ([args, form], { box }) => {
  expect(await box.run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(form) });
});

test("finishing a task that is not claimed yet leads to the claim", async ({ box }) => {
  await box.json("send --to codex --subject S --no-wake");
  expect(await box.run("done --as codex")).toMatchObject({ code: 3, stderr: expect.stringContaining("claim 1") });
});

test("input exactly at the limits is stored whole", async ({ box }) => {
  const subject = "😀".repeat(500);
  const body = "é".repeat(256 * 1024);
  await box.json(["send", "--subject", subject, "--body-file", "-", "--files", ...manyFiles(1000)], { input: body });
  expect(await box.json("show 1")).toMatchObject({ subject, body, files: manyFiles(1000) });
});

test("a reader that goes away causes no stack trace", async ({ box }) => {
  await box.json("send --subject S --body-file -", { input: "line\n".repeat(100_000) });
  for (const args of ["show 1 --full", "--help"]) {
    const child = box.start(args);
    child.stdout.destroy();
    expect(await child.ended).toMatchObject({ code: 0, stderr: "" });
  }
});

test("an option whose value is missing does not swallow the flag after it", async ({ box }) => {
  expect(await box.run("send --to codex --subject S --body --no-wake")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--body=--no-wake"),
  });
  expect(await box.json("send --subject S --body=--no-wake")).toMatchObject({ id: "1", body: "--no-wake" });
});
