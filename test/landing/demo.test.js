import { join } from "node:path";
import { expect } from "vitest";
import { CHECKOUT } from "../support/scratch.js";
import { test } from "../worktree/repository.js";

test("with git, the demo lands two tasks around the person's edit, and undoes one", async ({ box, shop }) => {
  const demo = join(CHECKOUT, "scripts", "demo.js");
  const { code, stdout } = await box.spawn(process.execPath, [demo], { cwd: shop.root }).ended;
  expect(stdout.match(/^settings\.txt now has.*/gm)).toEqual([
    "settings.txt now has: tries = 5, timeout = 30, colour = red, # My own edit.",
    "settings.txt now has: tries = 3, timeout = 30, colour = red, # My own edit.",
  ]);
  expect(stdout.match(/^Check: .* passed$/gm)).toHaveLength(2);
  expect(code).toBe(0);
});
