import { expect } from "vitest";
import { test } from "../fixtures.js";
import { codex } from "../hosts/codex.js";
import { codexContract, permissiveCodex } from "./codex-suite.js";

codexContract({
  ...permissiveCodex,
  agent: "plain",
  launcher: "exec",
  config: () => ({ host: "codex", protocol: "exec" }),
  prepare({ box }) {
    permissiveCodex.prepare({ box });
    codex.allowCommand(box, "touch");
  },
});

test("with rules, a Codex session goes on read-only under exec, and each run has its own usage", async ({
  box,
  rig,
}) => {
  codex.allowCommand(box, "touch");
  const first = await (await rig.ask("codex", ["codex", "Write", "--permissions", "edit"])).finish("Written");
  const turn = await rig.ask("codex", ["codex", "Read", "--session", first.sessionId]);
  expect(await turn.shell("touch new.txt")).toMatch(/read-only/i);
  const second = await turn.finish("Read");
  expect([first, second].map(({ usage }) => usage.outputTokens)).toEqual([10, 20]);
  expect(box.read(`runs/${second.runId}/output.log`)).toContain('"type":"turn.completed"');
});
