import { expect, test } from "vitest";
import { countOf, TaskTable } from "../../src/board/model/task-table.ts";
import { unpackOnUse, withPackedIds } from "../../src/board/paging/packed-ids.ts";

test("a large section's ids are found, counted and listed as they were before they were packed", () => {
  const ids = Array.from({ length: 700 }, (_, index) => 3 * index + 2);
  const after = [50_000, 1, 36];
  const json = JSON.stringify(withPackedIds({ status: "pending", ids, after }));
  expect(Object.keys(JSON.parse(json))).toEqual(["status", "packed"]);

  const label = unpackOnUse(JSON.parse(json));
  const table = new TaskTable(new Map(), [{ label }]);
  const tried = Array.from({ length: 2200 }, (_, id) => id);
  expect(tried.filter((id) => table.statusOf(String(id)) === "pending")).toEqual(ids);
  expect([countOf(label), label.ids, label.after]).toEqual([700, ids, after]);
  expect(JSON.stringify(label)).toBe(json);
});
