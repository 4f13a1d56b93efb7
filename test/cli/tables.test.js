import { stripVTControlCharacters } from "node:util";
import stringWidth from "string-width";
import { expect } from "vitest";
import { inCodex, preload, test } from "../support/fixtures.js";

async function onTerminal(box, args, columns, env) {
  const terminal = { ...preload("terminal.cjs"), TERM: "xterm-256color", COLUMNS: String(columns) };
  return (await box.run(args, { env: { ...terminal, ...env } })).stdout;
}

async function fill(box) {
  await box.json([
    "send",
    "--as",
    "审查员",
    "--to",
    "human",
    "--subject",
    "修复登录页面的重定向循环 👩‍💻 ".repeat(8),
    "--priority",
    "urgent",
  ]);
  await box.json(["send", "--as", "claude", "--to", "human", "--subject", "Short \x1b[31m"]);
}

test.for([40, 80, 200])("tables fit %i columns, CJK included", async (columns, { box }) => {
  await fill(box);
  for (const args of ["board", "inbox", "agents", "activity", "show 1", "project list"]) {
    const rows = (await onTerminal(box, args, columns)).split("\n").filter((line) => line.includes("\x1b["));
    expect(rows.length, args).toBeGreaterThan(1);
    for (const row of rows) expect(stringWidth(row), row).toBeLessThanOrEqual(columns);
  }
});

test("columns line up by their width on screen", async ({ box }) => {
  await fill(box);
  const [, header, first, second] = stripVTControlCharacters(await onTerminal(box, "board", 100)).split("\n");
  const column = (line, word) => stringWidth(line.slice(0, line.indexOf(word)));
  expect([column(first, "修复"), column(second, "Short")]).toEqual([
    column(header, "SUBJECT"),
    column(header, "SUBJECT"),
  ]);
});

test("NO_COLOR keeps the table without colour, and an agent on a terminal gets plain text", async ({ box }) => {
  await fill(box);
  const plain = await onTerminal(box, "board", 100, { NO_COLOR: "1" });
  expect(plain).toContain("SUBJECT");
  expect(plain).not.toContain("\x1b");
  expect(await onTerminal(box, "board", 100, inCodex("x1"))).toBe((await box.run("board")).stdout);
});
