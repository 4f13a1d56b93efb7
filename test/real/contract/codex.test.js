import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { taskIn, test } from "../fixtures.js";
import { addTable, callServer } from "../hosts/codex.js";
import { codexContract, permissiveCodex } from "./codex-suite.js";

codexContract({ ...permissiveCodex, agent: "codex" });

test("a woken Codex reaches the board from its sandbox and through MCP, and its settings stay out of the log", async ({
  box,
  rig,
}) => {
  box.configure({ agents: { codex: { protocol: "app-server" } } });
  addTable(box, "mcp_servers.mine", { command: "mine", args: ["hush-hush"], enabled: false });
  await box.json(["send", "--to", "codex", "--subject", "Count the tests"]);
  const run = await rig.woken("codex");
  const task_id = taskIn(run.heard);
  expect(await run.shell(`agentbridge claim ${task_id}`)).toContain("Claimed task");
  await run.mcp("bridge_done", { task_id, result: "There are 7" });
  await run.end();

  expect(await box.json(`show ${task_id}`)).toMatchObject({ status: "completed", result: "There are 7" });
  const log = box.read(`runs/${run.run}/output.log`);
  expect(log).toContain('"method":"turn/completed"');
  expect(log).not.toContain("hush-hush");
  // This is how Codex's own window opens the thread.
  const { error } = await callServer(box, "thread/resume", { threadId: run.conversation });
  expect(error).toBeUndefined();
});

test("Codex pays with CODEX_API_KEY, and does not store it", async ({ box, rig }) => {
  const config = join(box.home, ".codex", "config.toml");
  box.write(config, readFileSync(config, "utf8").replace(/^env_key.*/m, "requires_openai_auth = true"));
  const turn = await rig.ask("codex", ["codex", "Look"], { env: { CODEX_API_KEY: "dummy-of-codex" } });
  await turn.finish("Done");
  expect(turn.request.headers.authorization).toBe("Bearer dummy-of-codex");
  expect(existsSync(join(box.home, ".codex", "auth.json"))).toBe(false);
});
