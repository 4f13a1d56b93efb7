import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";
import { NODE_20, NODE_22 } from "./hosts/pinned.js";

test("a package works under another Node than the one that built it, and under that one again", async ({ box }) => {
  const program = box.copyOfPackage("package");
  const call = JSON.stringify({ session_id: "s1", cwd: box.project, hook_event_name: "PostToolUse" });
  for (const [index, node] of [NODE_20, NODE_22, process.execPath, NODE_20].entries()) {
    const run = (line, input) => box.spawn(node, [program, ...line.split(" ")], { input }).ended;
    expect(await run("send --to codex --subject Cart --no-wake"), node).toMatchObject({ code: 0, signal: null });
    expect((await run("hook codex", call)).stdout, node).toMatch(new RegExp(`task ${index + 1}\\b`, "i"));
  }
  expect(readdirSync(join(program, "..", "bytecode"))).toHaveLength(3);
});
