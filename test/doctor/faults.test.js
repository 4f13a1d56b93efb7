import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";
import { CHECKOUT } from "../support/scratch.js";
import { doctor, finding, patched } from "./findings.js";

const SECRET = "hunter2-is-42-long";
const entries = (box) => box.read("log/faults.jsonl").trim().split("\n").map(JSON.parse);
/** Makes every command fail where it asks for its folder. */
const broken = (box) => ({
  ...patched(box, "process.cwd = () => { throw new TypeError('No folder for ' + process.env.DB_PASS); };"),
  DB_PASS: SECRET,
});

test("what a hook or a courier fails at is logged, and doctor lists each kind once", async ({ box }) => {
  await box.json("send --subject Cart");
  expect((await doctor(box)).of("faults")).toEqual([finding("ok", "No fault")]);
  for (const _ of [1, 2]) expect((await box.run("hook codex", { input: "{}" })).code).toBe(0);
  box.write(box.config, "{");
  await box.run("courier");
  box.configure({});
  expect((await doctor(box)).of("faults")).toEqual([
    finding("warning", /^courier failed while .*not valid JSON/, "faults.jsonl"),
    finding("warning", /^hook failed while checking a session in \(2 times.*not a hook call/),
  ]);
});

test("an unexpected error is logged without its secrets, and with its place in the source", async ({ box }) => {
  await box.json("send --subject Cart");
  await box.run("status", { env: broken(box) });
  const [{ who, message, stack }] = entries(box);
  expect([who, message]).toEqual(["status", "No folder for [redacted]"]);
  const [, file, line] = /^(src\/.*):(\d+):/.exec(stack.find((frame) => frame.startsWith("src/")));
  expect(readFileSync(join(CHECKOUT, file), "utf8").split("\n")[line - 1]).toContain("process.cwd()");
  expect(statSync(join(box.data, "log", "faults.jsonl")).mode & 0o077).toBe(0);
});

test("AGENTBRIDGE_DEBUG=1 prints the stack of any error, and a plain mistake is not logged", async ({ box }) => {
  await box.json("send --subject Cart");
  const env = { AGENTBRIDGE_DEBUG: "1" };
  expect((await box.run("show 9")).stderr).not.toContain(" at src/");
  expect((await box.run("show 9", { env })).stderr).toMatch(/^ {4}at src\/[\w/-]+\.ts:\d+:\d+$/m);
  expect(existsSync(join(box.data, "log"))).toBe(false);
  expect((await box.run("status", { env: { ...broken(box), ...env } })).stderr).toMatch(/at src\/cli\/run\.ts:\d+/);
});

test("a crash outside any command's own handling is logged too", async ({ box }) => {
  await box.json("send --subject Cart");
  const env = patched(box, "setImmediate(() => { throw new RangeError('From a timer'); });");
  expect(await box.run("wait 1", { env })).toMatchObject({ code: 1, stderr: expect.stringContaining("From a timer") });
  expect(entries(box)).toMatchObject([{ who: "wait", message: "From a timer" }]);
});

test("the log is rotated, and stays two small files", async ({ box }) => {
  await box.json("send --subject Cart");
  const folder = join(box.data, "log");
  for (const _ of [1, 2]) {
    box.write(join(folder, "faults.jsonl"), "torn\n".repeat(27_000));
    await box.run("hook codex", { input: "{}" });
    await box.run("hook codex", { input: "{}" });
  }
  expect(readdirSync(folder).sort()).toEqual(["faults.jsonl", "faults.old.jsonl"]);
  expect(entries(box)).toHaveLength(1);
  expect((await doctor(box)).of("faults")).toEqual([finding("warning", "2 times")]);
});

test("the log follows no link, and makes no board", async ({ box }) => {
  await box.run("hook codex", { input: "{}" });
  expect(existsSync(box.data)).toBe(false);
  await box.json("send --subject Cart");
  symlinkSync(box.folder("elsewhere"), join(box.data, "log"));
  await box.run("hook codex", { input: "{}" });
  expect(readdirSync(box.folder("elsewhere"))).toEqual([]);
});
