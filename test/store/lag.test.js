import { rmSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { send } from "../../src/features/tasks/send.ts";
import { journalLines, snapshotOf } from "../support/data-folder.js";
import { test } from "../support/fixtures.js";
import { openBoard } from "../support/in-process.js";

const lagOf = (box) => journalLines(box).length - snapshotOf(box).position.seq;

/** One task with enough paths makes a large board. */
async function largeBoard(box) {
  const board = openBoard(box);
  const files = Array.from({ length: 1000 }, (_, index) => `${"folder/".repeat(40)}${index}`);
  await board.call("human", send, { subject: "large", files });
  return board;
}

test("on a small board, board.json is current after every command and leaves long texts out", async ({ box }) => {
  const body = "long ".repeat(20_000);
  for (const command of [["send", "--subject", "one", "--body", body], "claim 1 --as codex", "done 1 --as codex"]) {
    await box.json(command);
    expect(lagOf(box)).toBe(0);
  }
  expect(box.read("board.json").length).toBeLessThan(5000);
  expect((await box.json("show 1")).body).toBe(body);
});

test("on a large board, board.json lags by less than 16 commits, and commands see them all", async ({ box }) => {
  const board = await largeBoard(box);
  const lags = [];
  for (let count = 0; count < 120; count++) {
    await board.call("human", send, { subject: "small" });
    lags.push(lagOf(box));
  }
  expect([Math.max(...lags), lags.at(-1)]).toEqual([15, 8]);
  expect(await box.json("send --subject last")).toMatchObject({ id: "122" });
  expect([(await box.json("board")).total, lagOf(box)]).toEqual([122, 9]);
});

test("on a large board, board.json lags by less than 256 KiB of journal", async ({ box }) => {
  const board = await largeBoard(box);
  const lags = [];
  for (let count = 0; count < 3; count++) {
    await board.call("human", send, { subject: "long", body: "x".repeat(100_000) });
    lags.push(lagOf(box));
  }
  expect(lags).toEqual([1, 2, 0]);
});

test("the end of a run does not rewrite a large board, and is found before and after the next rewrite", async ({
  box,
}) => {
  const board = await largeBoard(box);
  box.configure({ agents: { echo: { command: "node", args: ["-p", "5"], permissions: ["read-only"] } } });
  const { runId } = await box.json("ask echo Go");
  expect([lagOf(box) > 0, (await box.json(["runs", "show", runId])).text]).toEqual([true, "5"]);
  while (lagOf(box) > 0) await board.call("human", send, { subject: "small" });
  expect(box.read("archive/runs-0.json")).toContain(runId);
  expect((await box.json(["runs", "show", runId])).text).toBe("5");
});

test("a board is large by its bytes, whatever its language", async ({ box }) => {
  const files = Array.from({ length: 100 }, (_, index) => `${"語".repeat(1000)}${index}`);
  const board = openBoard(box);
  await board.call("human", send, { subject: "large", files });
  await board.call("human", send, { subject: "small" });
  expect(lagOf(box)).toBe(1);
});

const LOSSES = {
  "cut back to the position of a lagging board.json": (path, size) => truncateSync(path, size),
  "removed while board.json lags": (path) => rmSync(path),
};
for (const [title, lose] of Object.entries(LOSSES)) {
  test(`a journal ${title} is reported, and no id is reused`, async ({ box }) => {
    await largeBoard(box);
    const path = join(box.data, "activity.jsonl");
    const { size } = statSync(path);
    for (const subject of ["two", "three"]) await box.json(`send --subject ${subject}`);
    lose(path, size);
    expect((await box.run("status")).stderr).toMatch(/damaged: entr/);
    expect(await box.json("send --subject next")).toMatchObject({ id: "4" });
    expect((await box.json("board")).tasks.map(({ subject }) => subject)).toEqual(["large", "next"]);
  });
}
