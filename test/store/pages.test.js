import { cpSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { change } from "../../src/features/tasks/change.ts";
import { send } from "../../src/features/tasks/send.ts";
import { expectJournalToGiveTheRest, snapshotOf } from "../support/data-folder.js";
import { test } from "../support/fixtures.js";
import { openBoard } from "../support/in-process.js";

const KINDS = [{ to: "codex" }, { to: "gemini" }, { to: "codex", priority: "urgent" }, {}, { to: "codex" }];

async function fillQueue(box) {
  const board = openBoard(box);
  for (let index = 1; index <= 150; index++) {
    await board.call("claude", send, { subject: `任务 ${index}`, key: `k${index}`, ...KINDS[index % KINDS.length] });
  }
  rmSync(join(box.data, "board.json"));
  await box.json("status --oneliner");
  expect(snapshotOf(box).sections).toHaveLength(3);
}

test("a board with pages gives the same answers as one that is parsed whole", async ({ box }) => {
  await fillQueue(box);
  const whole = { env: { AGENTBRIDGE_HOME: join(box.root, "whole") } };
  cpSync(box.data, whole.env.AGENTBRIDGE_HOME, { recursive: true });
  const withoutTimes = (text) => text.replace(/\d{4}-[\d-]+T[\d:.]+Z/g, "");
  const expectSame = async (ask) => {
    rmSync(join(whole.env.AGENTBRIDGE_HOME, "board.json"));
    expect(withoutTimes(await ask({}))).toBe(withoutTimes(await ask(whole)));
  };

  for (const args of [
    "status --oneliner --as codex",
    "claim --as codex",
    "claim 149 --as codex",
    "send --as claude --subject Again --key k76",
    "status --as gemini",
    "inbox --as codex --limit 35",
    "cancel 141 --as claude",
    "claim --as pi",
    "board --limit 35",
    "board --status pending --limit 3",
    "board",
    "agents",
  ]) {
    await expectSame(async (options) => JSON.stringify(await box.json(args, options)));
  }
  await expectSame(async (options) => (await box.hook("codex", "UserPromptSubmit", "x1", options)).text);
  expect(await box.json("status --oneliner --as codex")).toMatchObject({ open: 149, urgent: 29, working: 2 });
});

test.for([
  ["in the middle", 76],
  ["in its first task", 1],
  ["in its last task", 140],
])("a page that was changed %s, with the file's time kept, is made again from the journal", async ([, id], { box }) => {
  await fillQueue(box);
  const path = join(box.data, "board.json");
  const [{ mtime }, whole] = [statSync(path), box.read("board.json")];
  const answers = () =>
    Promise.all([`show ${id} --as pi`, "status --oneliner --as gemini"].map((args) => box.json(args)));
  const before = await answers();
  for (const [from, to] of [
    [`"任务 ${id}"`, `"任务 ${"9".repeat(`${id}`.length)}"`],
    [`{"id":"${id}"`, `{"iD":"${id}"`],
  ]) {
    writeFileSync(path, box.read("board.json").replace(from, to));
    utimesSync(path, mtime, mtime);
    expect(box.read("board.json")).toContain(to);
    expect(await answers()).toEqual(before);
    expect(snapshotOf(box).tasks).toEqual(JSON.parse(whole).tasks);
  }
});

test.for([
  ["a task that nothing reads", '"任务 76"', '"任务 99"'],
  [
    "the label of a page",
    '"priority":"urgent","project":"shop","status"',
    '"priority":"normal","project":"shop","status"',
  ],
])("damage to %s is mended by the next write of board.json", async ([, from, to], { box }) => {
  await fillQueue(box);
  box.write(join(box.data, "board.json"), box.read("board.json").replace(from, to));
  expect((await box.run("doctor")).stdout).toContain("has a damaged page");
  await openBoard(box).call("claude", send, { subject: "For another section", to: "pi" });
  await expectJournalToGiveTheRest(box);
});

test("a process goes on with the board.json that it has opened, once another has replaced it", async ({ box }) => {
  const writer = openBoard(box);
  for (let index = 1; index <= 250; index++)
    await writer.call("claude", send, { subject: `Task ${index}`, body: "x".repeat(400), to: "codex" });
  const { store } = openBoard(box);
  await store.refresh();
  for (let id = 1; id <= 20; id++) await writer.call("claude", change, { id: String(id), action: "cancel" });
  expect(store.state.tasks.get("3")).toMatchObject({ subject: "Task 3", status: "pending" });
  expect(store.metDamage).toBe(false);
  await store.refresh();
  expect(["3", "21"].map((id) => store.state.tasks.get(id).status)).toEqual(["canceled", "pending"]);
});
