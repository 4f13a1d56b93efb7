import { expect } from "vitest";
import { until } from "../support/scratch.js";
import { FINISH, test } from "../support/team.js";

const SANDBOXED = { env: { CODEX_SANDBOX_NETWORK_DISABLED: "1" } };

test.for(["CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_SANDBOX", "SANDBOX_RUNTIME"])(
  "a send under %s starts nothing, and the next hook starts the courier",
  async (marker, { box, team }) => {
    team.agent("worker", [FINISH]);
    const { stdout } = await box.run("send --to worker --subject Cart", { env: { [marker]: "1" } });
    expect(stdout).toContain("cannot start worker from a sandbox");
    expect(team.processes).toEqual([]);
    expect(team.events.map(({ type }) => type)).not.toContain("run.started");

    await box.hook("codex", "PostToolUse", "s1");
    await team.settled();
    expect((await team.task()).status).toBe("completed");
  },
);

test("a running MCP server starts the courier, though no tool has been called", async ({ box, team }) => {
  team.agent("worker", [FINISH]);
  const server = box.start("mcp", { keepStdin: true });
  await team.send("worker", [], SANDBOXED);
  await until(() => team.events.some(({ type, hold }) => type === "run.ended" || hold));
  server.stdin.end();
  await team.settled();
  expect(await team.task()).toMatchObject({ status: "completed" });
});

test("a task that waits for its folder to become known launches once it has", async ({ box, team }) => {
  team.agent("worker", [FINISH]);
  await team.send("worker", [], SANDBOXED);
  await box.hook("claude", "PostToolUse", "s1", { cwd: box.repository("blog") });
  await team.settled();
  expect(team.launches).toEqual([]);
  expect(team.events.at(-1).detail).toContain("is not a known folder");

  await box.hook("codex", "PostToolUse", "s2");
  await team.settled();
  expect((await team.task()).status).toBe("completed");
});

test("a sandboxed wait that no courier serves returns the id and what to do", async ({ box, team }) => {
  team.agent("worker", [FINISH]);
  await team.send("worker", [], SANDBOXED);
  const { code, stdout } = await box.run("wait 1 --json", SANDBOXED);
  expect(code).toBe(4);
  expect(JSON.parse(stdout).error).toMatchObject({
    code: "SANDBOXED",
    message: expect.stringContaining("Task 1 is stored"),
    next: expect.stringContaining("agentbridge wait 1"),
  });
  expect(team.launches).toEqual([]);
});

test("a sandboxed wait outlasts a retry that a courier is seeing to", async ({ box, team }) => {
  team.agent("worker", [["claim", { gate: "crash" }, { exit: 1 }], FINISH]);
  await team.send("worker");
  await team.reached("crash");
  const waiting = box.start("wait 1 --json", SANDBOXED);
  // Once this one has timed out, the first has used up the patience that it started with.
  expect((await box.run("wait 1 --timeout 4", SANDBOXED)).code).toBe(124);
  team.open("crash");
  expect(JSON.parse((await waiting.ended).stdout)).toMatchObject({ status: "completed" });
});
