import { execFileSync } from "node:child_process";
import { appendFileSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { test } from "../support/fixtures.js";
import { connectMcp } from "../support/mcp.js";
import { banner, painted } from "./terminal.js";

const LOG = `${banner()}$ npm test\r\n\x1b[31mFAIL\x1b[0m cart.js\r\nok total.js\r\nError: a.*b\r\n$ `;
const linesOf = async (box, args) => (await box.json(["raw-log", ...args])).captures[0].lines;

async function advisor(box) {
  const mcp = await connectMcp(box, { args: ["--toolsets", "advisor"] });
  onTestFinished(() => mcp.client.close());
  return mcp;
}

test("the tail is taken after the filter, which is literal and reads through colours", async ({ box }) => {
  box.write("shop/coder.log", LOG);
  expect((await box.run("raw-log coder.log -n 2")).stdout).toMatch(
    /^\S+\/shop\/coder\.log, last written \S+Z: the last 2 lines\.\n> Error: a\.\*b\n> \$\n$/,
  );
  expect(await linesOf(box, ["coder.log", "--filter", "fail CART|.*"])).toEqual(["FAIL cart.js", "Error: a.*b"]);
  expect(await linesOf(box, ["coder.log", "--filter", "cart\\|total"])).toEqual(["FAIL cart.js", "ok total.js"]);
  expect(await linesOf(box, ["coder.log", "--filter", ".js", "-n", "1"])).toEqual(["ok total.js"]);
});

test("without a name every configured capture is read, and a missing one hides no other", async ({ box }) => {
  expect(await box.run("raw-log")).toMatchObject({ code: 3, stderr: expect.stringContaining("rawLog.files") });
  box.write("home/a.log", "from a");
  box.configure({ rawLog: { files: ["~/a.log", "~/gone.log", box.write("b.log", "from b")] } });
  const { code, stdout, stderr } = await box.run("raw-log");
  expect(code).toBe(0);
  expect(stdout).toMatch(/a\.log.*\n> from a\n\n.*b\.log.*\n> from b\n$/);
  expect(stderr).toContain(`There is no capture at ${box.home}/gone.log.`);
});

test("what is no file, and numbers out of range, are refused with the cause", async ({ box }) => {
  execFileSync("mkfifo", [join(box.project, "pipe")]);
  for (const [args, code, message] of [
    ["pipe", 2, "is a pipe or a device, not a file"],
    [".", 2, "is a folder, not a file"],
    ["gone.log", 3, "There is no capture at"],
    ["a.log -n many", 2, "The number of lines must be a whole number from 1 to 10000"],
    ["a.log --look-back 0", 2, "The look-back in MB must be a whole number from 1 to 10000"],
    ["a.log --filter a|", 2, "The filter has an empty alternative"],
  ]) {
    expect(await box.run(`raw-log ${args}`), args).toMatchObject({ code, stderr: expect.stringContaining(message) });
  }
});

test("a filter looks back only so far, and says how far", async ({ box }) => {
  const file = box.write("huge.log", banner());
  // A hole takes no room on the disk, and reads as zeros.
  truncateSync(file, 1e9 - 9e6);
  appendFileSync(file, "\r\nneedle\r\n");
  truncateSync(file, 1e9);
  appendFileSync(file, "end\r\n");
  const { code, stdout } = await box.run(["raw-log", file, "--filter", "needle"]);
  expect(code).toBe(0);
  expect(stdout).toContain('no lines with "needle".\nOnly the last 8 MB of 1000 MB were read. Raise --look-back');
  expect(await linesOf(box, [file, "--filter", "needle", "--look-back", "10"])).toEqual(["needle"]);
});

test("a screen that was painted long before the end is read whole, or is said to have gaps", async ({ box }) => {
  const spinner = "\x1b[2H*\x1b[2H+".repeat(300_000);
  const file = box.write("idle.log", `${banner()}${painted([["3 tests failed"]])}${spinner}\x1b[H4`);
  expect(await linesOf(box, [file, "-n", "2"])).toEqual(["4 tests failed", "+"]);
  expect((await box.run(["raw-log", file, "-n", "1", "--look-back", "1"])).stdout).toContain("may be missing");
});

test("a start inside an escape or a character leaves no trace, even without a newline", async ({ box }) => {
  // Each has one more byte at its end, so that the last megabyte starts at every offset in the repeated part.
  const logs = (part) =>
    [...Buffer.from(part)].map((_, extra) => Buffer.concat([Buffer.from(part.repeat(340_000)), Buffer.alloc(extra)]));
  const files = [...logs("語"), ...logs("\x1b[1ma")].map((bytes, index) => box.write(`${index}.log`, bytes));
  box.configure({ rawLog: { files } });
  const { captures } = await box.json("raw-log --look-back 1 --lines 10000");
  expect(captures.map(({ lines }) => [...new Set(lines.join(""))].join(""))).toEqual([..."語語語aaaaa"]);
  expect(Math.max(...captures.flatMap(({ lines }) => lines.map((line) => line.length)))).toBeLessThan(3000);
});

test("no line is lost or doubled in a long log", async ({ box }) => {
  const lines = Array.from({ length: 80_000 }, (_, index) => `línea ${index} ✓`);
  const file = box.write("long.log", banner() + lines.map((line) => `\x1b]0;t\x07\x1b[32m${line}\x1b[m\r\n`).join(""));
  const [capture] = (await box.json(["raw-log", file, "-n", "10000"])).captures;
  expect(capture.lines).toEqual(lines.slice(-10_000));
  expect(capture).toMatchObject({ hasMore: true, bytesRead: 2 ** 20 });
});

test("over MCP only the configured captures can be read", async ({ box }) => {
  const secret = box.write("home/.ssh/key", "PRIVATE");
  const { client, call } = await advisor(box);
  const { annotations } = (await client.listTools()).tools.find(({ name }) => name === "read_raw_log");
  expect(annotations).toEqual({ readOnlyHint: true, openWorldHint: false });
  expect((await call("read_raw_log")).text).toContain("NOT_FOUND: No terminal capture is configured.");

  const file = box.write("logs/coder.log", LOG);
  const [latest, swapped] = ["latest.log", "swapped.log"].map((name) => join(file, "..", name));
  symlinkSync(file, latest);
  symlinkSync(secret, swapped);
  box.configure({ rawLog: { files: [file, latest, swapped] } });
  for (const name of [file, "coder.log", "latest.log"]) {
    expect((await call("read_raw_log", { file: name, filter: "fail" })).text).toMatch(/"fail"\.\n> FAIL cart\.js$/);
  }
  for (const name of [secret, "~/.ssh/key", `${file}/../../home/.ssh/key`, "swapped.log"]) {
    expect(await call("read_raw_log", { file: name })).toEqual({
      isError: true,
      text: expect.stringMatching(/^NOT_ALLOWED/),
    });
  }
  const { text } = await call("read_raw_log");
  expect(text).toContain("swapped.log is a link into another folder.");
  expect(text).not.toContain("PRIVATE");
});

test("over MCP a long reply loses its oldest lines, and says so", async ({ box }) => {
  const lines = Array.from({ length: 1000 }, (_, index) => `${"x".repeat(90)} ${index}`);
  box.configure({ rawLog: { files: [box.write("coder.log", lines.join("\n"))] } });
  const { text } = await (await advisor(box)).call("read_raw_log", { lines: 1000 });
  expect(text).toMatch(/the last 309 lines\.\n> x+ 691\n[\s\S]+x 999\nNo more fit in one reply/);
});
