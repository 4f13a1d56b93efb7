import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";
import { CHECKOUT } from "../support/scratch.js";

test("the demo plays a whole hand-off", async ({ box }) => {
  const { code, stdout } = await box.spawn(process.execPath, [join(CHECKOUT, "scripts", "demo.js")]).ended;
  expect(stdout).toContain("Task 1 is completed, after: question, answer, review, changes, review, approve.");
  expect(stdout).toContain("codex's hook tells it:\nagentbridge has 1 item for codex");
  expect(code).toBe(0);
});
