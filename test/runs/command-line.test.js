import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { send } from "../../src/features/tasks/send.ts";
import { inClaude } from "../support/fixtures.js";
import { openBoard } from "../support/in-process.js";
import { FINISH, test } from "../support/team.js";

const after = (args, flag) => args[args.indexOf(flag) + 1];

test("in argument mode the placeholders are filled once, and task text stays text", async ({ box, team }) => {
  const args = ["run", "--in={{workspace}}", "{{runId}}", "{{prompt}}"];
  const model = { model: "big one", modelArgs: ["-m", "{{model}}"], modelArgsIndex: 1 };
  team.agent("worker", [FINISH], { inputMode: "argument", args, ...model });
  await team.send("worker", ["--body", "{{workspace}} $& $(date)"]);
  await team.settled();
  const [launch] = team.launches;
  const prompt = expect.stringContaining("> {{workspace}} $& $(date)\n");
  expect(launch.args).toEqual(["run", "-m", "big one", `--in=${box.project}`, launch.run, prompt]);
  expect(launch.stdin).toBe("");
});

test("without a placeholder the prompt is the last argument, cut to fit", async ({ box, team }) => {
  team.agent("worker", [FINISH], { inputMode: "argument", args: ["run"], modelArgs: ["-m", "{{model}}"] });
  // A file may not hold a NUL, but JSON can.
  await openBoard(box).call("human", send, { to: "worker", subject: "Cart", body: `\0${"漢".repeat(100_000)}` });
  await box.json("wake worker");
  await team.settled();
  expect(team.launches[0].args).toEqual(["run", expect.stringContaining("show 1 --full")]);
});

test("in stdin mode the model's arguments go last, and the prompt is no argument", async ({ box, team }) => {
  team.agent("worker", [FINISH], { args: ["{{workspace}}"], model: "m1", modelArgs: ["--model={{model}}"] });
  await team.send("worker");
  await team.settled();
  expect(team.launches).toMatchObject([
    { args: [box.project, "--model=m1"], stdin: expect.stringContaining("Task 1") },
  ]);
});

test("a run has its own identity, none of its parent's markers, and the rest of the environment", async ({ team }) => {
  team.agent("worker", [["whoami", ...FINISH]], { env: { EXTRA: "yes", AGENTBRIDGE_AGENT: "other" } });
  const markers = { ...inClaude("s1", process.pid), CLAUDE_CODE_MESSAGING_TOKEN: "t", CODEX_SESSION_ID: "c" };
  await team.send("worker", [], { env: { ...markers, AGENT_ID: "lead", AGENTBRIDGE_SESSION: "s1", API_URL: "kept" } });
  await team.settled();
  const [{ env }] = team.launches;
  expect(Object.keys(markers).filter((name) => name in env)).toEqual([]);
  expect(env).toMatchObject({ API_URL: "kept", EXTRA: "yes", AGENTBRIDGE_AGENT: "worker", AGENT_ID: "worker" });
  expect(env.AGENTBRIDGE_SESSION).toMatch(/^run-\d+$/);
  expect(team.commands[0].stdout).toContain("worker");
});

test.for(["inherited", "configured"])(
  "a run finds agentbridge although its %s PATH lacks it",
  async (kind, { box, team }) => {
    const bare = box.folder("bare");
    box.write("bare/node", `#!/bin/sh\nexec "${process.execPath}" "$@"\n`, 0o755);
    if (kind === "inherited") rmSync(join(box.bin, "agentbridge"));
    team.agent("worker", [FINISH], kind === "configured" ? { env: { PATH: bare } } : {});
    team.configure({ wake: { launchesPerItem: 1 } });
    await team.send("worker");
    await team.settled();
    expect((await team.task()).status).toBe("completed");
  },
);

test.for([
  ["claude", "read-only", "--permission-mode dontAsk --tools Read,Grep,Glob --strict-mcp-config"],
  ["claude", "edit", "--permission-mode acceptEdits"],
  ["claude", "full", "--permission-mode bypassPermissions"],
  ["codex", "plan", "-s read-only"],
  ["codex", "edit", "-s workspace-write --add-dir"],
  ["codex", "full", "--dangerously-bypass-approvals-and-sandbox"],
])("%s at the %s level gets %s, our MCP server, and the task on stdin only", async ([host, level, flags], { team }) => {
  team.configure({ ceiling: "full", agents: { codex: { protocol: "exec" } } });
  team.host(host, [[...FINISH, { replay: `${host}-success` }]]);
  await team.send(host, ["--permissions", level]);
  await team.settled();
  const [{ args, stdin, run }] = team.launches;
  expect(args.join(" ")).toContain(flags);
  expect(args.find((arg) => /^(\{"mcpServers|mcp_servers)/.test(arg))).toContain(`"${run}"`);
  expect([args.join(" "), stdin].map((text) => text.includes("Fix the cart"))).toEqual([false, true]);
});

test.for([
  ["plan", { approvalPolicy: "never", config: { "permissions.agentbridge-run": { extends: ":read-only" } } }],
  ["edit", { approvalPolicy: "on-request", config: { "permissions.agentbridge-run": { extends: ":workspace" } } }],
  ["full", { approvalPolicy: "never", sandbox: "danger-full-access" }],
])("Codex's app-server at the %s level gets its rights and our MCP server", async ([level, rights], { team }) => {
  team.configure({ ceiling: "full" });
  team.host("codex", [FINISH]);
  await team.send("codex", ["--permissions", level]);
  await team.settled();
  const [{ args, messages, stdin, run }] = team.launches;
  const { params } = messages.find(({ method }) => method === "thread/start");
  expect(params).toMatchObject(rights);
  expect(params.config.mcp_servers.agentbridge.env.AGENTBRIDGE_SESSION).toBe(run);
  expect([args.join(" "), stdin].map((text) => text.includes("Fix the cart"))).toEqual([false, true]);
});

test("allowed commands reach an edit run of Claude Code, but no read-only one", async ({ team }) => {
  team.configure({ allowedCommands: ["npm test"], agents: { helper: { host: "claude", model: "small" } } });
  team.host("claude", [FINISH], "helper");
  for (const level of ["edit", "read-only"]) {
    await team.send("helper", ["--permissions", level]);
    await team.settled();
  }
  expect(team.launches.map(({ args }) => args.includes("Bash(npm test *)"))).toEqual([true, false]);
  expect(after(team.launches[0].args, "--model")).toBe("small");
});

test.for([
  ["claude", "question --body Which?", "answer 1 --body That", "--resume", "e0b0374f-c021-47d7-b046-64a087865649"],
  ["codex", "review", "review 1 --verdict changes --body That", "resume", "01a2ae1a-f051-7f63-b9aa-579ebf16fc23"],
])("a reply resumes the conversation of %s", async ([host, request, reply, flag, conversation], { box, team }) => {
  team.configure({ agents: { codex: { protocol: "exec" } } });
  team.host(host, [
    [{ replay: `${host}-success` }, "claim", request],
    ["claim 1", "done"],
  ]);
  await team.send(host);
  await team.settled();
  await box.json(reply);
  await team.settled();
  const [first, second] = team.launches;
  expect(first.args).not.toContain(flag);
  expect(after(second.args, flag)).toBe(conversation);
  expect(second.stdin).toContain("human wrote:\n> That\n");
  // Work that was sent back goes to its reviewer again.
  expect((await team.task()).status).toBe(request === "review" ? "review_requested" : "completed");
});
