import { join } from "node:path";
import { expect } from "vitest";
import { ago, HOUR, inClaude, inCodex, MINUTE } from "../support/fixtures.js";
import { connectMcp } from "../support/mcp.js";
import { FINISH, test } from "../support/team.js";

const teammate = async (box, name) => (await box.json("agents")).agents.find((agent) => agent.name === name);

test("join names one session, for its commands, hooks and MCP calls, and outranks the environment", async ({ box }) => {
  const env = { ...inClaude("s1"), AGENTBRIDGE_AGENT: "daemon-owner" };
  await box.hook("claude", "Stop", "s1", { env });
  expect(await box.json("join Reviewer", { env })).toEqual({ name: "reviewer", session: "s1" });
  await box.json("send --to reviewer --subject Look --no-wake");
  await box.json("send --to claude --subject Build --no-wake");

  expect(await box.json("whoami", { env })).toMatchObject({ name: "reviewer", source: "join" });
  expect((await box.json("whoami --as pi", { env })).name).toBe("pi");
  expect((await box.hook("claude", "PostToolUse", "s1", { env })).text).toMatch(/1 item for reviewer.*\n.*\n.*Look/);
  expect((await box.hook("claude", "PostToolUse", "s2")).text).toMatch(/1 item for claude.*\n.*\n.*Build/);
  const mcp = await connectMcp(box, { name: "claude-code", env });
  expect((await mcp.call("bridge_inbox")).text).toContain("for reviewer");
  await mcp.client.close();
});

test("a joined name lasts through /clear", async ({ box }) => {
  await box.hook("claude", "Stop", "s1", { env: inClaude("s1", process.pid) });
  await box.json("join reviewer", { env: inClaude("s1", process.pid) });
  const env = inClaude("s2", process.pid);
  await box.hook("claude", "SessionStart", "s2", { env, fields: { source: "clear" } });
  expect((await box.json("whoami", { env })).name).toBe("reviewer");
});

test("join is refused outside a session, as human, and while a task is in hand", async ({ box }) => {
  const env = inCodex("c1");
  expect(await box.run("join reviewer")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("AGENTBRIDGE_AGENT=reviewer"),
  });
  expect((await box.run("join human", { env })).code).toBe(5);
  await box.json("send --to codex --subject Cart --no-wake");
  await box.json("claim 1", { env });
  expect(await box.run("join reviewer", { env })).toMatchObject({
    code: 4,
    stderr: expect.stringContaining("release 1"),
  });
});

test("a reply is not kept for a session that has taken another name", async ({ box }) => {
  await box.json("send --to pi --subject Cart --no-wake", { env: inCodex("c1") });
  await box.json("join reviewer", { env: inCodex("c1") });
  await box.json("question 1 --as pi --body Which --no-wake");
  expect((await box.hook("codex", "PostToolUse", "c2")).text).toContain("pi asks");
});

test("the name that setup gave a host is its sessions' name, and launches that host", async ({ box, team }) => {
  team.host("codex", [FINISH], "reviewer");
  const hosts = { codex: { name: "reviewer", program: join(box.bin, "codex") } };
  box.write(join(box.config, "..", "hosts.json"), JSON.stringify({ version: 1, hosts }));
  await team.send("reviewer");
  await team.settled();
  expect(team.launches).toMatchObject([{ name: "reviewer", args: expect.arrayContaining(["app-server"]) }]);
  expect(await box.json("whoami", { env: inCodex("c1") })).toMatchObject({ name: "reviewer", source: "setup" });
  expect((await box.run("send --to codex --subject Cart --no-wake")).stdout).toContain(
    "Setup has named that host reviewer",
  );
});

test("hooks keep a claim for hours; silence frees it; a late result is refused but kept", async ({ box }) => {
  const at = (ms, session) => ({ env: { ...inCodex(session), ...ago(ms) } });
  await box.json("send --to codex --subject Cart --no-wake", { env: ago(6 * HOUR) });
  await box.json("claim 1", at(6 * HOUR, "c1"));
  await box.hook("codex", "PostToolUse", "c1", at(4 * HOUR, "c1"));
  expect((await box.run("claim 1", at(4 * HOUR - 29 * MINUTE, "c2"))).code).toBe(4);

  await box.hook("codex", "PreToolUse", "c1", at(3 * HOUR, "c1"));
  expect((await box.run("claim 1", at(HOUR, "c2"))).code, "a long tool call").toBe(4);

  await box.hook("codex", "PostToolUse", "c1", at(31 * MINUTE, "c1"));
  expect((await box.json("claim 1", { env: inCodex("c2") })).holder.session).toBe("c2");
  expect((await box.run("done 1 --result Late", { env: inCodex("c1") })).code).toBe(4);
  expect((await box.json("show 1")).thread).toMatchObject([{ kind: "late_result", body: "Late" }]);
});

test("a claim made without a session is kept alive by the hooks of its name", async ({ box }) => {
  await box.json("send --to codex --subject Cart --no-wake", { env: ago(2 * HOUR) });
  await box.json("claim 1 --as codex", { env: ago(2 * HOUR) });
  await box.hook("codex", "PreToolUse", "c1", { env: ago(HOUR) });
  expect((await box.json("why 1")).reason).not.toContain("has gone");
});

test("agents shows each session, its work, and how it is reached", async ({ box, team }) => {
  team.host("claude", [FINISH]);
  await box.hook("claude", "SessionStart", "s1", { env: ago(3 * HOUR) });
  await box.hook("claude", "UserPromptSubmit", "s2");
  await box.hook("claude", "SessionStart", "s3");
  await box.hook("claude", "SessionEnd", "s3");
  await team.send("claude", ["--no-wake"]);
  await box.json("claim 1", { env: inClaude("s2") });
  expect(await teammate(box, "claude")).toMatchObject({
    state: "busy",
    working: ["1"],
    reach: ["hook", "wake", "launch"],
    sessions: [
      { id: "s2", host: "claude", project: "shop", state: "busy", working: ["1"], reach: ["hook"] },
      { id: "s1", state: "idle", working: [], reach: ["hook", "wake"] },
    ],
  });
  expect(await teammate(box, "codex")).toMatchObject({ state: "away", reach: [], sessions: [] });
  const { stdout } = await box.run("agents");
  expect(stdout).toContain("  session s1 in shop: idle, seen 3h ago, told by its hooks, can be woken\n");
  expect(stdout).toMatch(/^codex: away, .*^human: active, seen /ms);
});

test("an agent that works by commands alone is active, until it has been silent with nothing in hand", async ({
  box,
}) => {
  const stateIn = async (minutes) => {
    const { agents } = await box.json("agents", { env: ago(-minutes * MINUTE) });
    return agents.find(({ name }) => name === "gemini").state;
  };
  await box.json("send --to gemini --subject Cart --no-wake");
  await box.json("inbox --as gemini");
  expect([await stateIn(0), await stateIn(6)]).toEqual(["active", "away"]);
  await box.json("claim --as gemini");
  expect([await stateIn(6), await stateIn(31)]).toEqual(["active", "away"]);
});

test("a window that resumes an old conversation stays the same session", async ({ box }) => {
  await box.hook("claude", "SessionStart", "old");
  await box.hook("claude", "SessionEnd", "old");
  await box.hook("claude", "SessionStart", "new", { env: inClaude("new", process.pid), fields: { source: "startup" } });
  const env = inClaude("old", process.pid);
  await box.hook("claude", "SessionStart", "old", { env, fields: { source: "resume" } });
  expect((await box.json("whoami", { env })).session).toBe("new");
  expect((await teammate(box, "claude")).sessions).toHaveLength(1);
});

test("when a window closes with a task in hand, the sender is told once and shown the way on", async ({
  box,
  team,
}) => {
  team.host("codex", [["claim 1", "done"]]);
  await team.send("codex", ["--no-wake"], { env: inClaude("s1") });
  await box.json("claim 1", { env: inCodex("c1") });
  await box.hook("codex", "SessionEnd", "c1");
  await team.settled();
  expect((await box.hook("claude", "PostToolUse", "s1")).text).toContain(
    "ended before finishing it\nNext: agentbridge why 1",
  );
  expect((await box.hook("claude", "PostToolUse", "s1")).text).toBe("");
  expect(await box.run("wait 1 --timeout 0")).toMatchObject({
    code: 124,
    stderr: expect.stringContaining("agentbridge why 1"),
  });
  expect(team.launches).toEqual([]);

  await box.json((await box.json("why 1")).next.replace("agentbridge ", ""));
  await team.settled();
  expect((await team.task()).status).toBe("completed");
});

test("the end of a killed window is recorded, for commands in a sandbox that cannot see its process", async ({
  box,
  team,
}) => {
  const host = box.spawn(process.execPath, ["-e", "process.stdin.resume()"], { keepStdin: true });
  await box.hook("claude", "UserPromptSubmit", "s1", { env: inClaude("s1", host.pid) });
  host.kill("SIGKILL");
  await host.ended;
  await box.hook("claude", "UserPromptSubmit", "s2");
  expect(team.events).toContainEqual({ type: "session.ended", session: "s1" });
});

test("a joined name with no command is promised no run, and why says how to reach it again", async ({ box, team }) => {
  const env = inCodex("c1");
  await box.hook("codex", "Stop", "c1");
  await box.json("join reviewer", { env });
  const { stdout } = await box.run("send --to reviewer --subject Look --permissions read-only");
  expect(stdout).toContain("an open session keeps its own permissions");
  expect(stdout).not.toContain("headless");
  await box.json("claim 1", { env });
  await box.hook("codex", "SessionEnd", "c1");
  await team.settled();
  expect(await box.json("why 1")).toMatchObject({
    reason: expect.stringContaining("agentbridge join reviewer"),
    next: "agentbridge reassign 1 --to NAME",
  });
});

test("why points out a holder that is busy but silent", async ({ box }) => {
  await box.json("send --to codex --subject Cart --no-wake", { env: ago(HOUR) });
  await box.json("claim 1", { env: { ...inCodex("c1"), ...ago(HOUR) } });
  await box.hook("codex", "PreToolUse", "c1", { env: ago(5 * MINUTE) });
  expect((await box.json("why 1")).reason).toContain("silent for 5m: its window may be asking for an approval");
});

test("a session that is resumed has not left its task", async ({ box, team }) => {
  await team.send("codex", ["--no-wake"]);
  await box.json("claim 1", { env: inCodex("c1") });
  await box.hook("codex", "SessionEnd", "c1");
  await team.settled();
  await box.hook("codex", "SessionStart", "c1", { fields: { source: "resume" } });
  expect((await box.run("wait 1 --timeout 0")).stderr).toContain("to go on waiting");
});
