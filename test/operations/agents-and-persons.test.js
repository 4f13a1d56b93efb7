import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { inCodex, test } from "../support/fixtures.js";
import { openBoard } from "../support/in-process.js";
import { connectMcp } from "../support/mcp.js";
import { CHECKOUT } from "../support/scratch.js";

function nameWith(box, env, credentials = {}) {
  return openBoard({ ...box, env: { ...box.env, ...env } }).call(credentials, async ({ caller }) => caller.actor.name);
}

test("an agent that setup does not connect is never the person, and can use the board", async ({ box }) => {
  const env = { COPILOT_CLI: "1" };
  expect((await box.json("whoami", { env })).name).toBe("copilot");
  expect((await box.run("inbox --as human", { env })).code).toBe(5);
  expect((await box.run("inbox", { env: { ...env, AGENTBRIDGE_AGENT: "human" } })).code).toBe(5);
  await box.json("send --as claude --subject Anyone --no-wake");
  expect((await box.run("cancel 1", { env })).code).toBe(5);
  await box.json("claim 1", { env });
  expect(await box.json("done 1", { env })).toMatchObject({ status: "completed", to: "copilot" });
});

test.for([
  [{ AI_AGENT: "github_copilot_vscode_agent" }, "copilot"],
  [{ AI_AGENT: "claude-code_2-1-358_agent" }, "claude"],
  [{ AI_AGENT: "Nimbus@1.2" }, "nimbus"],
  [{ AI_AGENT: "human" }, "agent"],
  [{ AI_AGENT: "1" }, "agent"],
  [{ AGENT: "amp" }, "amp"],
  [{ QWEN_CODE: "1" }, "qwen"],
  [{ CLAUDECODE: "1", COPILOT_AGENT: "1" }, "copilot"],
  [{ CLAUDECODE: "1", CLAUDE_CODE_CHILD_SESSION: "1" }, "claude"],
  [{ CLAUDECODE: "1", CLAUDE_CODE_ENTRYPOINT: "cli" }, "claude"],
  [{ ...inCodex("x1"), AI_AGENT: "nimbus" }, "codex"],
  [{ GOOSE_TERMINAL: "1", AGENTBRIDGE_RUN_HOST: "command", AGENTBRIDGE_AGENT: "helper" }, "helper"],
  [{ AGENT: "build-07", GOOSE_PROVIDER: "openai" }, "human"],
])("the markers %j make the caller %s", async ([env, name], { box }) => {
  expect(await nameWith(box, env)).toBe(name);
});

test("every variable by which std-env knows an agent is accounted for", async ({ box }) => {
  const script = `const read = new Set();
    process.env = new Proxy({}, { get: (_, name) => void read.add(name) });
    const { detectAgent } = await import("std-env");
    read.clear();
    detectAgent();
    console.log([...read].join())`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", script], { cwd: CHECKOUT, env: {} });
  const variables = output.toString().trim().split(",");
  expect(variables).toContain("COPILOT_CLI");
  // The person's own shell has the first three. The next test is about the others.
  const shared = ["CLAUDECODE", "GOOSE_PROVIDER", "PATH", "REPL_ID", "EDITOR", "TERM_PROGRAM"];
  for (const variable of variables.filter((name) => !shared.includes(name)))
    expect([variable, await nameWith(box, { [variable]: "1" })]).not.toEqual([variable, "human"]);
});

test.for([
  [{ TERM_PROGRAM: "kiro" }, "kiro"],
  [{ REPL_ID: "7" }, "replit"],
  [{ EDITOR: "/opt/.devin/editor" }, "devin"],
])("with %j, a command on pipes is %s's, and one at a terminal the person's", async ([env, name], { box }) => {
  expect((await box.json("whoami", { env })).name).toBe(name);
  const terminal = box.write("terminal.cjs", 'require("node:tty").isatty = (fd) => fd === 0;');
  expect((await box.json("whoami", { env: { ...env, NODE_OPTIONS: `--require ${terminal}` } })).name).toBe("human");
});

test("an agent inside Claude Code is itself, and so is Claude Code inside an agent's terminal", async ({ box }) => {
  const claude = (id) => ({ CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: id });
  await box.hook("claude", "SessionStart", "outer", { env: claude("outer") });
  await box.hook("claude", "SessionStart", "inner", { env: { ...claude("inner"), CLINE_ACTIVE: "1" } });
  expect(await nameWith(box, { ...claude("outer"), CLINE_ACTIVE: "1" })).toBe("cline");
  expect(await nameWith(box, { ...claude("inner"), CLINE_ACTIVE: "1" })).toBe("claude");
});

test("the shell of a host that sets no marker is known by the process above it", async ({ box }) => {
  symlinkSync("/bin/sh", join(box.bin, "reasonix"));
  await box.json("setup --agent reasonix");
  // The second command keeps the shell from replacing itself with the first.
  const { stdout } = await box.spawn("reasonix", ["-c", "agentbridge whoami --json; exit"]).ended;
  expect(JSON.parse(stdout).name).toBe("reasonix");
  expect((await box.json("whoami")).name).toBe("human");
});

test("the person's terminal in an editor with Claude's extension is the person's", async ({ box }) => {
  const env = { CLAUDECODE: "1" };
  expect((await box.json("whoami", { env })).name).toBe("human");
  expect((await box.run("inbox --as human", { env })).code).toBe(0);
});

test("a Codex subagent finishes its parent's task", async ({ box }) => {
  const thread = (id) => ({ env: { ...inCodex(id), CODEX_SESSION_ID: "parent" } });
  await box.json("send --to codex --subject S --no-wake");
  await box.json("claim 1", thread("parent"));
  expect((await box.run("done 1", thread("child"))).code).toBe(0);
});

test("a Codex subagent finishes its parent's task over MCP", async ({ box }) => {
  await box.json("send --to codex --subject S --no-wake");
  const { client, call } = await connectMcp(box, { name: "codex-mcp-client" });
  await call("bridge_claim", {}, { threadId: "parent", sessionId: "parent" });
  const done = await call("bridge_done", { task_id: "1", result: "R" }, { threadId: "child", sessionId: "parent" });
  await client.close();
  expect(done.isError).toBe(false);
});
