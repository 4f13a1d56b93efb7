import { existsSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";

// None of these commands connects to it.
const ADDRESS = "https://models.example/v1";
const ADD = `endpoint add local ${ADDRESS} --model small`;
const configOf = (box) => readFileSync(box.config, "utf8");
const named = async (box, name) => (await box.json("endpoint list")).endpoints.find((one) => one.name === name);

test("adding and removing an endpoint leaves the rest of the file as it was", async ({ box }) => {
  const before = '\ufeff// Mine\r\n{\r\n\t"agents": {\r\n\t\t"lint": { "command": "lint" }, // Quick\r\n\t},\r\n}\r\n';
  box.write(box.config, before);
  const env = { MODEL_KEY: "quince" };
  await box.json(`${ADD} --api anthropic --key-variable MODEL_KEY --harness pi`, { env });
  expect(configOf(box)).toContain('// Quick\r\n\t\t"local": {\r\n\t\t\t"url"');
  expect(configOf(box)).not.toContain("quince");
  expect(await named(box, "local")).toEqual({
    name: "local",
    url: ADDRESS,
    api: "anthropic",
    model: "small",
    keyVariable: "MODEL_KEY",
    isKeySet: false,
    harness: "pi",
  });
  const { stdout } = await box.run("endpoint", { env: { OLLAMA_HOST: "models.example:9" } });
  expect(stdout).toContain("key in MODEL_KEY (not set), in pi\nollama: http://models.example:9,");
  await box.json("endpoint remove local");
  expect(configOf(box)).toBe(before);
});

test("an endpoint that is added again keeps its other settings, but not its key", async ({ box }) => {
  box.configure({ agents: { Local: { url: "https://old.example", keyVariable: "OLD_KEY", timeoutSeconds: 9 } } });
  expect(await box.json(ADD)).toMatchObject({ isNew: false });
  expect(JSON.parse(configOf(box)).agents).toEqual({ Local: { url: ADDRESS, model: "small", timeoutSeconds: 9 } });
});

test("endpoints that are added at once are all kept", async ({ box }) => {
  const names = ["a", "b", "c", "d"];
  await Promise.all(names.map((name) => box.json(ADD.replace("local", name))));
  expect(Object.keys(JSON.parse(configOf(box)).agents).sort()).toEqual(names);
});

test("a key is neither stored nor printed, wherever it is given", async ({ box }) => {
  for (const line of [
    "endpoint add local https://me:quince@models.example --model small",
    "endpoint add local https://models.example?key=quince --model small",
    "endpoint add https://me:quince@models.example local --model small",
    `${ADD} --key-variable sk-quince`,
    `${ADD} --key-variable gsk_quince4711`,
  ]) {
    const { code, stdout, stderr } = await box.run(line);
    expect(code, line).toBe(2);
    expect(stdout + stderr).not.toContain("quince");
  }
  expect(existsSync(box.config)).toBe(false);
});

test("bad input, other agents' names, runs and sandboxes change nothing", async ({ box }) => {
  box.configure({ agents: { lint: { command: "lint" }, old: { url: ADDRESS } } });
  const before = configOf(box);
  const inRun = { AGENTBRIDGE_RUN_HOST: "codex", AGENTBRIDGE_AGENT: "codex", AGENTBRIDGE_PERMISSIONS: "full" };
  for (const [line, code, words, env] of [
    ["endpoint add local", 2, "endpoint add needs <url>"],
    [`endpoint add local ${ADDRESS}`, 2, "needs a model"],
    [ADD.replace("https://", ""), 2, "starts with http://"],
    [`${ADD} --harness emacs`, 2, "cannot be a harness"],
    [ADD.replace("local", "lint"), 4, "another kind of agent"],
    [ADD.replace("local", "Claude"), 4, "another kind of agent"],
    ["endpoint remove lint", 3, "no endpoint named lint"],
    [ADD, 5, "A run cannot", inRun],
    ["endpoint remove old", 4, "sandbox", { CODEX_SANDBOX: "seatbelt" }],
  ]) {
    expect(await box.run(line, { env }), line).toMatchObject({ code, stderr: expect.stringContaining(words) });
  }
  expect(configOf(box)).toBe(before);
});
