import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { clean } from "../../src/features/care/clean.ts";
import { change } from "../../src/features/tasks/change.ts";
import { send } from "../../src/features/tasks/send.ts";
import { BOARD_MODEL } from "../../src/store/board-store.ts";
import { Replica } from "../../src/store/replica/replica.ts";
import { withFaults } from "../support/faults.js";
import { test } from "../support/fixtures.js";
import { openBoard } from "../support/in-process.js";

test("no other request in a server sees the board half rebuilt", async ({ box }) => {
  await openBoard(box).call("human", send, { subject: "one" });
  const server = new Replica(box.data, BOARD_MODEL);
  server.catchUp();
  // As after an edit in place, which has the whole journal read again.
  const later = new Date(Date.now() + 60_000);
  utimesSync(join(box.data, "activity.jsonl"), later, later);

  // With no promise to wait for, nothing else can run meanwhile.
  expect(server.catchUp()).toBeUndefined();
  expect([server.wasRebuilt, server.state.tasks.has("1")]).toEqual([true, true]);
});

test("another's append that has changed the journal's time, but not yet its size, causes no rebuild", async ({
  box,
}) => {
  const { call } = openBoard(box);
  await call("human", send, { subject: "one" });
  const server = new Replica(box.data, BOARD_MODEL);
  server.catchUp();
  const { size } = server.journal.stat();
  const looks = [size, size + 100].map((size) => ({ size, mtimeMs: Date.now() + 100 }));
  server.journal.stat = () => looks.shift();

  server.catchUp();
  expect([server.wasRebuilt, looks]).toEqual([false, []]);
});

test("a process that only follows the journal keeps archived tasks until another has saved them", async ({ box }) => {
  const { call } = openBoard(box);
  const follower = new Replica(box.data, BOARD_MODEL);
  const follow = () => {
    for (let look = 0; look < 50; look++) follower.catchUp();
    return { isKeeping: follower.archive.hasUnsaved, ids: [...follower.archive.read("tasks-0").keys()] };
  };
  for (const subject of ["one", "two"]) await call("human", send, { subject });
  follow();

  await call("human", change, { action: "cancel", id: "1" });
  await call("human", clean, { all: true });
  expect(follow()).toEqual({ isKeeping: false, ids: ["1"] });

  await call("human", change, { action: "cancel", id: "2" });
  await box.run("clean --all", { env: withFaults({ call: "writeFile", file: "tasks-", error: "ENOSPC" }) });
  expect(follow()).toEqual({ isKeeping: true, ids: ["1", "2"] });
  await box.json("board");
  expect(follow()).toEqual({ isKeeping: false, ids: ["1", "2"] });
});
