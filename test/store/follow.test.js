import { expect } from "vitest";
import { change } from "../../src/operations/change.ts";
import { clean } from "../../src/operations/clean.ts";
import { send } from "../../src/operations/send.ts";
import { BOARD_MODEL } from "../../src/store/board-store.ts";
import { Replica } from "../../src/store/replica.ts";
import { withFaults } from "../support/faults.js";
import { test } from "../support/fixtures.js";
import { openBoard } from "../support/in-process.js";

test("a process that only follows the journal keeps archived tasks until another has saved them", async ({ box }) => {
  const { call } = openBoard(box);
  const follower = new Replica(box.data, BOARD_MODEL);
  const follow = async () => {
    for (let look = 0; look < 50; look++) await follower.catchUp();
    return { isKeeping: follower.archive.hasUnsaved, ids: [...(await follower.archive.read("tasks-0")).keys()] };
  };
  for (const subject of ["one", "two"]) await call("human", send, { subject });
  await follow();

  await call("human", change, { action: "cancel", id: "1" });
  await call("human", clean, { all: true });
  expect(await follow()).toEqual({ isKeeping: false, ids: ["1"] });

  await call("human", change, { action: "cancel", id: "2" });
  await box.run("clean --all", { env: withFaults({ call: "writeFile", file: "tasks-", error: "ENOSPC" }) });
  expect(await follow()).toEqual({ isKeeping: true, ids: ["1", "2"] });
  await box.json("board");
  expect(await follow()).toEqual({ isKeeping: false, ids: ["1", "2"] });
});
