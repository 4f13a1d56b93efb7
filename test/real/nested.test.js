import { expect } from "vitest";
import { test } from "./fixtures.js";

test("Claude Code asks Codex through MCP, and a third level is refused", async ({ box, rig }) => {
  const claude = await rig.ask("claude", ["claude", "Get a second opinion", "--toolsets", "runs"]);
  const asking = claude.mcp("ask_codex", { prompt: "Is the limit 5?" });

  const codex = await rig.woken("codex");
  expect(codex.heard).toContain("Is the limit 5?");
  expect(await codex.mcp("ask_claude", { prompt: "What do you say?" })).toMatch(/depth/i);
  codex.request.answer({ text: "The limit is 7" });

  // On a busy machine, the call returns before Codex has ended.
  const child = rig.events("run.started").at(-1).run.id;
  let reply = await asking;
  let replies = 2;
  for (; !reply.includes("The limit is 7") && replies < 5; replies++)
    reply = await claude.mcp("wait_run", { run_id: child });
  expect(reply).toContain("The limit is 7");
  const { runId, usage } = await claude.finish("Codex says 7");

  const tree = await box.json(`runs show ${runId}`);
  expect(rig.events("run.started").map(({ run }) => run.agent)).toEqual(["claude", "codex"]);
  expect(tree.children).toMatchObject([{ runId: child, agent: "codex", usage: { inputTokens: 20 } }]);
  expect(usage.inputTokens).toBe(replies * 10);
  expect(tree.totalUsage).toMatchObject({ inputTokens: usage.inputTokens + 20, outputTokens: usage.outputTokens + 20 });
});
