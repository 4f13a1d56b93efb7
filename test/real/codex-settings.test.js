import { expect } from "vitest";
import { taskIn, test } from "./fixtures.js";
import { addTable } from "./hosts/codex.js";

/** Well past the time for which Codex waits for a server that is not required. */
const SLOW_START = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 4000);";

test("a run of Codex has our tools even if the user's server is off and slow to start", async ({ box, rig }) => {
  const preload = JSON.stringify(box.write("slow-start.cjs", SLOW_START));
  addTable(box, "mcp_servers.agentbridge", { command: "agentbridge", enabled: false });
  addTable(box, "mcp_servers.agentbridge.env", { NODE_OPTIONS: `--require ${preload}` });
  await box.json(["send", "--to", "codex", "--subject", "Count the tests"]);

  const run = await rig.woken("codex");
  expect(await run.mcp("bridge_claim", { task_id: taskIn(run.heard) })).toContain("Claimed task");
});

test("a run of Codex keeps its identity in a shell whose environment the user filters", async ({ box, rig }) => {
  addTable(box, "shell_environment_policy", { inherit: "core" });
  addTable(box, "shell_environment_policy.set", { GREETING: "hello" });
  await box.json(["send", "--to", "codex", "--subject", "Count the tests"]);

  const run = await rig.woken("codex");
  expect(await run.shell("agentbridge whoami")).toContain(`session: ${run.run}`);
  expect(await run.shell("echo $GREETING")).toContain("hello");
});
