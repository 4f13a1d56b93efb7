import { expect, test } from "vitest";
import { BOARD_MODEL } from "../../src/store/board-store.ts";

test("a recovery that has no counts, as in format 1, counts the tasks that it rescues", () => {
  const board = BOARD_MODEL.empty();
  const archived = (key, status) => ({ shelf: "tasks-0", key, value: { id: key, status, project: "shop" } });
  const rescued = [archived("1", "completed"), archived("2", "completed"), archived("3", "failed")];
  const commit = { events: [], recovery: {}, rescued: [...rescued, { shelf: "keys-1", key: "k", value: "1" }] };
  BOARD_MODEL.apply(board, commit, 0);
  expect(board.archived).toMatchObject([
    { status: "completed", count: 2 },
    { status: "failed", count: 1 },
  ]);
});
