import { expect } from "vitest";
import { codeRows } from "../../src/features/items/code-text.ts";
import { test } from "../support/fixtures.js";

test("where a task was worked on is not said again if that is its worktree", async ({ box }) => {
  const code = { handIn: { workTree: box.project, digest: "sha256:0", total: 0, manifest: "[]" } };
  const placeOf = async (task) => (await codeRows(task, {}, 10)).rows["Worked in"];
  expect(await placeOf({ code })).toBe(JSON.stringify(box.project));
  expect(await placeOf({ code, runWorktree: box.project })).toBeUndefined();
});
