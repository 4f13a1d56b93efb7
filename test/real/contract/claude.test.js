import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../fixtures.js";
import { HOSTS } from "../hosts/pinned.js";
import { EXTRA_SERVER } from "./subject.js";
import { contract } from "./suite.js";

const { shellCall, writeCall } = HOSTS.claude;

contract({
  agent: "claude",
  model: "claude-sonnet-4-6",
  window: 200_000,
  webTools: /\\nWeb(Fetch|Search)\\n|"name":"Web(Fetch|Search)"/,

  prepare({ box }) {
    const permissions = { defaultMode: "bypassPermissions", allow: ["Bash", "Edit", "Write", "Agent", "mcp__mine"] };
    box.write(join(box.home, ".claude", "settings.json"), JSON.stringify({ permissions }));
    box.write(join(box.home, ".claude.json"), JSON.stringify({ mcpServers: { mine: EXTRA_SERVER } }));
  },

  writes: (file) =>
    [
      shellCall(`echo 6 > ${file}`),
      writeCall(file),
      { name: "Agent", input: { description: "Write", prompt: `Write ${file}` } },
      { name: "ExitPlanMode", input: {} },
      { name: "mcp__mine__lookup", input: {} },
    ].map((call) => async (turn) => expect(await turn.use(call)).toMatch(/no such tool/i)),
});

test("Claude Code says what a run has cost before that is stopped", async ({ rig }) => {
  const turn = await rig.ask("claude", ["claude", "Count for ever", "--max-tokens", "1"]);
  rig.model("claude").answerAll({ call: { name: "Glob", input: { pattern: "*" } } });
  const { error, usage } = await turn.result();
  expect(error).toMatchObject({ code: "ABORTED", message: expect.stringContaining("--max-tokens") });
  expect(usage.costUsd).toBeGreaterThan(0);
});

test("Claude Code keeps to a budget in dollars", async ({ rig }) => {
  const turn = await rig.ask("claude", ["claude", "Count for ever", "--max-cost", "0.0005", "--timeout", "90"]);
  rig.model("claude").answerAll({ call: { name: "Glob", input: { pattern: "*" } } });
  const { error, usage } = await turn.result();
  expect(error).toMatchObject({ code: "ABORTED", message: expect.stringContaining("--max-cost") });
  expect(usage.costUsd).toBeLessThan(0.001);
});
