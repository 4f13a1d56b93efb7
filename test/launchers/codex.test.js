import { join } from "node:path";
import { expect } from "vitest";
import { codexAppServer } from "../../src/hosts/codex/app-server.ts";
import { test as base } from "../support/fixtures.js";
import { ask, eventsOf, recorded, replay } from "./recorded-host.js";

/** The recorded streams are those of `exec`. */
const test = base.extend({
  protocol: [
    async ({ box }, use) => {
      box.configure({ agents: { codex: { protocol: "exec" } } });
      await use();
    },
    { auto: true },
  ],
});

const SUCCESS = recorded("codex-success");
const [STARTED] = SUCCESS;
const say = (text) => ({ type: "item.completed", item: { id: text, type: "agent_message", text } });

test("the last message is the answer, and warnings and unknown lines change nothing", async ({ box }) => {
  const warnings = [
    { type: "error", message: "You are close to your usage limit" },
    { type: "item.completed", item: { type: "error", message: "Model metadata for `x` not found." } },
    { type: "item.completed", item: null },
  ];
  replay(box, "codex", [...SUCCESS.slice(0, -2), ...warnings, say("One moment."), ...SUCCESS.slice(-2)]);
  const events = await eventsOf(box, "codex", "Look", "--fallback", "claude");
  expect(events.filter(({ type }) => type === "tool").map(({ name }) => name)).toEqual([
    "shell",
    "mcp__agentbridge__send",
  ]);
  expect(events.at(-1)).toMatchObject({
    ok: true,
    text: "Done.",
    sessionId: STARTED.thread_id,
    usage: { inputTokens: 300, outputTokens: 60, cachedTokens: 120 },
  });
});

test("a plan's limit is RATE_LIMITED, although it names no status", async ({ box }) => {
  replay(box, "codex", recorded("codex-usage-limit"));
  expect(await ask(box, "codex", "Look")).toMatchObject({ ok: false, error: { code: "RATE_LIMITED" } });
});

test.for([
  ["Your access token could not be refreshed because your refresh token was revoked.", "NOT_LOGGED_IN"],
  ["Missing environment variable: `PROVIDER_KEY`.", "NOT_LOGGED_IN"],
  ["Your workspace is out of credits. Add credits to continue.", "RATE_LIMITED"],
  ["You hit your spend cap set in your workspace.", "RATE_LIMITED"],
  ["Your API key has reached its spend limit.", "RATE_LIMITED"],
  ["Selected model is at capacity.", "AGENT_FAILED"],
])("a turn that fails with %j is %s", async ([message, code], { box }) => {
  replay(box, "codex", [STARTED, { type: "turn.failed", error: { message } }]);
  expect(await ask(box, "codex", "Look")).toMatchObject({ ok: false, error: { code } });
});

test.for([
  ["projectSpendLimitExceeded", "No more today.", "RATE_LIMITED"],
  ["usageLimitExceeded", "No more today.", "RATE_LIMITED"],
  ["unauthorized", "Who are you?", "NOT_LOGGED_IN"],
  ["badRequest", "There is no tool named quota.", "AGENT_FAILED"],
])(
  "an error of the kind %s is sorted by that, and not by its words",
  async ([codexErrorInfo, message, code], { box }) => {
    replay(box, "codex", [STARTED, { type: "turn.failed", error: { message, codexErrorInfo } }]);
    expect(await ask(box, "codex", "Look")).toMatchObject({ ok: false, error: { code } });
  },
);

test("words without a completed turn are no answer", async ({ box }) => {
  replay(box, "codex", SUCCESS.slice(0, -1));
  expect(await ask(box, "codex", "Look")).toMatchObject({ ok: false, error: { code: "AGENT_FAILED" } });
});

test("a session that would be saved, or taken for a name, is refused", async ({ box }) => {
  replay(box, "codex", SUCCESS);
  for (const options of [
    ["--session", STARTED.thread_id, "--ephemeral"],
    ["--session", "my-thread"],
  ]) {
    expect(await ask(box, "codex", "Look", ...options)).toMatchObject({ error: { code: "BAD_OPTION" } });
  }
});

test("texts and keys stay off the command line, and a read-only run loses the project's servers", async ({ box }) => {
  const mcpServers = { docs: { command: "docs-server", env: { DOCS_TOKEN: "hush-hush" } } };
  box.configure({ agents: { codex: { mcpServers, protocol: "exec" } } });
  box.write(join(box.project, ".codex", "config.toml"), '[mcp_servers.files]\nurl = "http://127.0.0.1/hush-hush"\n');
  const launch = replay(box, "codex", SUCCESS);
  await ask(box, "codex", "Find the limit", "--system-prompt", "Be brief", "--offline");
  const { args, env, stdin } = launch();
  expect(args.join(" ")).not.toMatch(/hush-hush|Be brief|Find the limit/);
  expect(args.join(" ")).toMatch(/"files"=\{"url"=[^}]*"enabled"=false\}.*"env_vars"=\["DOCS_TOKEN"\]/);
  expect(args).toContain('web_search="disabled"');
  expect(env.DOCS_TOKEN).toBe("hush-hush");
  expect(stdin).toMatch(/Be brief.*Find the limit/s);
});

test("the app-server is refused read-only where a rule could let a command out", async ({ box }) => {
  box.configure({ agents: { codex: { protocol: "app-server" } } });
  const rules = box.write(join(box.home, ".codex", "rules", "default.rules"), 'prefix_rule(pattern=["touch"])\n');
  replay(box, "codex", []);
  const { error } = await ask(box, "codex", "Look");
  expect(error).toMatchObject({ code: "BAD_OPTION", message: expect.stringContaining(rules) });
});

test("exec takes the runs that need it: with its own options, or read-only beside rules", ({ box }) => {
  const titleFor = (level, ...args) => codexAppServer.instead({ level, args, cwd: box.project, env: box.env })?.title;
  expect(titleFor("read-only", "-c", "model=x", "--enable=apps")).toBeUndefined();
  expect(titleFor("edit", "--config=model=x", "--profile", "mine")).toBe("Codex exec");
  box.write(join(box.home, ".codex", "rules", "default.rules"), 'prefix_rule(pattern=["touch"])\n');
  expect(["plan", "edit"].map((level) => titleFor(level))).toEqual(["Codex exec", undefined]);
});

test("the app-server's questions are turned down, and its refusal ends the run", async ({ box }) => {
  box.configure({ agents: { codex: { protocol: "app-server" } } });
  const script = `#!/usr/bin/env node
    const send = (message) => console.log(JSON.stringify(message));
    require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
      const { id, method, error } = JSON.parse(line);
      if (method === "initialize") send({ id, method: "item/tool/requestUserInput", params: {} });
      else if (error) send({ id, result: {} });
      else if (id) send({ id, error: { code: -32600, message: "no rollout found" } });
    });`;
  box.write(join(box.bin, "codex"), script, 0o755);
  const { error } = await ask(box, "codex", "Look", "--session", STARTED.thread_id);
  expect(error).toMatchObject({ code: "AGENT_FAILED", message: expect.stringContaining("no rollout found") });
});
