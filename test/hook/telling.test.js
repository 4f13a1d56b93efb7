import { expect } from "vitest";
import { Telling } from "../../src/store/sessions/telling.ts";
import { test } from "../support/fixtures.js";

test("a hook that was killed before it could name itself does not keep the next from telling", async ({ box }) => {
  box.write(`${box.data}/sessions/s1.telling`, "");
  const next = new Telling(box.data, "s1");
  expect([await next.begin(), next.wasCutShort]).toEqual(["ours", true]);
});
