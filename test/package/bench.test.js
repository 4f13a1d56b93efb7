import { readdirSync } from "node:fs";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";

test("the parts of the benchmark load in plain Node, which cannot import the source", async ({ box }) => {
  const folder = new URL("../../bench/", import.meta.url);
  const parts = readdirSync(folder).filter((name) => name.endsWith(".js") && name !== "run.js");
  const script = parts.map((name) => `import ${JSON.stringify(new URL(name, folder))};`).join("\n");
  const { code, stderr } = await box.spawn(process.execPath, [box.write("load.mjs", script)]).ended;
  expect([code, stderr]).toEqual([0, ""]);
});
