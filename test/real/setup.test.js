import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "./fixtures.js";

const SETUP = "setup --agent claude codex";

test("after setup, Claude Code has the instructions and may use the board, but not wake or set up", async ({
  box,
  rig,
}) => {
  await box.json(SETUP);
  const turn = await rig.start("claude", "Look around");
  expect(turn.transcript).toContain("Working with other agents");
  expect(turn.transcript).toContain("Hand work to the user's other coding agents");
  expect(await turn.mcp("bridge_inbox")).toContain("Nothing waits");
  expect(await turn.shell("agentbridge inbox")).toContain("Nothing waits");
  for (const command of ["wake codex", "setup --auto"]) {
    expect(await turn.shell(`agentbridge ${command}`)).toContain("requires approval");
  }
  await turn.end();
});

test.for(["user", "project"])("at %s scope, Codex's sandbox can write the board", async (scope, { box, rig }) => {
  await box.json(`${SETUP} --scope ${scope}`);
  const turn = await rig.start("codex", "Look around");
  expect(turn.transcript).toContain("Working with other agents");
  expect(turn.transcript).toContain("agentbridge/SKILL.md");
  expect(await turn.shell("agentbridge send --to human --subject Hello")).toContain("Sent task");
  await turn.end();
});

test("at project scope, Claude Code runs the hooks", async ({ box, rig }) => {
  await box.json(`${SETUP} --scope project`);
  await box.json("send --to claude --subject Greetings --no-wake");
  const turn = await rig.start("claude", "Look around");
  expect(turn.transcript).toContain("Greetings");
  await turn.end();
});

test("Codex still starts when agentbridge is gone", async ({ box, rig }) => {
  await box.json(SETUP);
  rmSync(join(box.home, ".config", "agentbridge"), { recursive: true });
  const turn = await rig.start("codex", "Look around");
  expect(turn.heard).toContain("Look around");
  await turn.end();
});

// biome-ignore lint/correctness/noUnusedFunctionParameters: the fixture installs the hosts
test("uninstall keeps a server that the hosts themselves have added since", async ({ box, rig }) => {
  await box.json(SETUP);
  for (const [host, ...scope] of [["claude", "-s", "user"], ["codex"]]) {
    expect((await box.spawn(host, ["mcp", "add", ...scope, "docs", "--", "cat"]).ended).code).toBe(0);
  }
  expect((await box.run("setup status")).stdout).not.toMatch(/missing|outdated/);
  await box.json("uninstall");
  expect(Object.keys(JSON.parse(readFileSync(join(box.home, ".claude.json"), "utf8")).mcpServers)).toEqual(["docs"]);
  const config = readFileSync(join(box.home, ".codex", "config.toml"), "utf8");
  expect(config).toContain("[mcp_servers.docs]");
  expect(config).not.toMatch(/mcp_servers.agentbridge|writable_roots/);
});
