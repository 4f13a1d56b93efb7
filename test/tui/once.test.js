import { appendFileSync } from "node:fs";
import { join } from "node:path";
import stringWidth from "string-width";
import { expect } from "vitest";
import { test } from "../support/team.js";

const CJK = "修复购物车在结账时的金额计算错误，并且补充完整的单元测试 👨‍👩‍👧 ❤️ e\u0301\u200b".repeat(2);
const HOSTILE = "\u001b[2J\u001b]0;owned\u0007\u009b1m\u202e<b>bold</b>";
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const CONTROLS = /[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]/;

test("--once prints every part of every project, as wide as asked, and leaves the journal alone", async ({ box }) => {
  await box.json(["send", "--to", "codex", "--subject", "Add a retry", "--no-wake"]);
  await box.json(["question", "1", "--as", "codex", "--body", "Which database?"]);
  await box.json(["send", "--to", "codex", "--subject", CJK, "--no-wake"]);
  await box.json(["send", "--as", "claude", "--to", "human", "--subject", HOSTILE], { cwd: box.repository("blog") });
  const journal = box.read("activity.jsonl");

  const { code, stdout } = await box.run("tui --once", { env: { FORCE_COLOR: "1" } });
  expect(code).toBe(0);
  expect(stdout).toMatch(/Needs you \(2\).*\n│ question +1 +Which database\? +codex +shop/);
  expect(stdout).toMatch(/Tasks \(3\).*\n│ Needs an answer 1.*\n│ 1 +Add a retry +human → codex/);
  expect(stdout).toMatch(/codex +● active +1 waiting/);
  expect(stdout).toContain("No agent is running headless.");
  expect(stdout).toContain('codex asked about task 1: "Which database?"');
  expect(stdout).toContain("\\u001b[2J\\u001b]0;owned\\u0007\\u009b1m\\u202e<b>bold</b>");
  expect(stdout).not.toMatch(CONTROLS);

  for (const columns of [80, 41]) {
    const { lines } = await box.json("tui --once --project shop", { env: { COLUMNS: String(columns) } });
    expect(new Set(lines.slice(1).map((line) => stringWidth(line)))).toEqual(new Set([columns]));
    expect(lines.join("\n")).toContain("修复购物车");
    expect(lines.join("\n")).not.toContain("u001b");
  }
  expect(box.read("activity.jsonl")).toBe(journal);
});

test("what it cannot do is refused with the way forward, and a warning goes into the frame", async ({ box }) => {
  expect(await box.run("tui")).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("tui --once") });
  const json = await box.run("tui --json");
  expect([json.code, JSON.parse(json.stdout).error.next]).toEqual([2, expect.stringContaining("--once --json")]);
  expect(await box.run("tui --run run-9")).toMatchObject({ code: 3, stderr: expect.stringContaining("no run-9") });

  box.configure({ celing: "edit" });
  const { stdout, stderr } = await box.run("tui --once");
  expect([stdout, stderr]).toEqual([expect.stringMatching(/Nothing needs you.*No tasks yet.*celing/s), ""]);
});

test("--once --run prints the end of a huge run in little memory, whatever its events hold", async ({ box, team }) => {
  team.program("builder", 'console.log("First words")');
  const { runId } = await team.ask(["builder", "Survey the code"]);
  const add = (...events) =>
    appendFileSync(
      join(box.data, "runs", runId, "events.jsonl"),
      events.map((one) => `${JSON.stringify(one)}\n`).join(""),
    );
  for (let megabytes = 0; megabytes < 50; megabytes++) {
    // Many short lines, and then one without an end.
    const text = ("x".repeat(99) + (megabytes < 25 ? "\n" : "x")).repeat(1000);
    add(...Array(10).fill({ type: "text", text }));
  }
  add(
    { type: "tool", name: { toString: 1 }, input: { path: HOSTILE } },
    { type: "text", text: 7 },
    { type: "text", text: "Last " },
    { type: "text", text: `words ${HOSTILE}\n` },
  );

  const { stdout } = await box.run(["tui", "--once", "--run", runId], {
    env: { NODE_OPTIONS: "--max-old-space-size=40" },
  });
  expect(stdout).toMatch(/Survey the code.*\n│ completed · builder in shop/);
  expect(stdout).toContain('● {"toString":1} {"path":');
  expect(stdout).toContain("Last words \\u202e<b>bold</b>");
  expect(stdout).not.toContain("First words");
  expect(stdout).not.toMatch(CONTROLS);
});
