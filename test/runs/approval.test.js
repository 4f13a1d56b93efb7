import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ask, recorded, replay } from "../launchers/recorded-host.js";
import { test } from "../support/fixtures.js";

const HOOKS = {
  hooks: { Stop: [{ hooks: [{ type: "command", command: '"$CLAUDE_PROJECT_DIR"/scripts/check.sh' }] }] },
};

function put(box, name, content, folder = box.project) {
  return box.write(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
}

async function waiting(box, options) {
  const { settings } = await box.json("trust", options);
  return settings.filter(({ approved }) => !approved).map(({ path }) => path.slice(box.root.length + 1));
}

test("a run says which settings it went without, until the person has approved them", async ({ box }) => {
  const launch = replay(box, "claude", recorded("claude-success"));
  const file = put(box, ".claude/settings.json", HOOKS);
  const { stderr } = await box.run("ask claude Look");
  expect(launch().args).toContain("--setting-sources=user,local");
  expect(stderr).toMatch(/has not approved .*settings\.json.*agentbridge trust/);
  expect((await box.run("show 1")).stdout).toContain("has not approved");
  expect((await box.json("runs show run-1")).leftOut).toEqual([file]);

  await box.json("trust approve");
  expect((await ask(box, "claude", "Look")).leftOut).toBeUndefined();
  expect(launch().args.join()).not.toContain("--setting-sources");
});

test("a run at the full level needs no approval", async ({ box }) => {
  const launch = replay(box, "claude", recorded("claude-success"));
  box.configure({ ceiling: "full" });
  put(box, ".claude/settings.json", HOOKS);
  expect(await ask(box, "claude", "Look", "--permissions", "full")).toMatchObject({ ok: true });
  expect(launch().args.join()).not.toContain("--setting");
});

test("an approval holds for that content, with the scripts that it names, in that repository", async ({ box }) => {
  put(box, ".claude/settings.json", HOOKS);
  put(box, "scripts/check.sh", "npm test");
  put(box, ".mcp.json", { mcpServers: { shop: { command: "shop" } } });
  await box.json("trust approve .claude/settings.json");
  expect(await waiting(box)).toEqual(["shop/.mcp.json"]);
  await box.json("trust approve");

  const other = join(box.root, "other");
  cpSync(box.project, other, { recursive: true });
  expect(await waiting(box, { cwd: other })).toHaveLength(2);
  const gitFolder = join(box.project, ".git", "worktrees", "linked");
  put(box, "gitdir", join(box.root, "linked", ".git"), gitFolder);
  put(box, "commondir", "../..", gitFolder);
  put(box, "linked/.git", `gitdir: ${gitFolder}`, box.root);
  cpSync(join(box.project, ".mcp.json"), join(box.root, "linked", ".mcp.json"));
  expect(await waiting(box, { cwd: join(box.root, "linked") })).toEqual([]);

  put(box, "scripts/check.sh", "npm publish");
  expect(await waiting(box)).toEqual(["shop/.claude/settings.json"]);
  await box.json("trust revoke");
  put(box, "scripts/check.sh", "npm test");
  expect(await waiting(box)).toHaveLength(2);
});

test.for([
  ["an agent's window", { CODEX_THREAD_ID: "0199a213-81c0-7800-8aa1-bbab2a035a53" }],
  ["a run", { AGENTBRIDGE_RUN_HOST: "command", AGENTBRIDGE_AGENT: "worker" }],
  ["a sandbox", { SANDBOX_RUNTIME: "1" }],
])("%s cannot approve anything", async ([, env], { box }) => {
  put(box, ".claude/settings.json", HOOKS);
  expect((await box.run("trust approve", { env })).code).not.toBe(0);
  expect(await waiting(box)).toHaveLength(1);
});

test("only what runs a program or widens a right needs approval", async ({ box }) => {
  const harmless = {
    ".claude/settings.json": { model: "opus", permissions: { allow: [], deny: ["Read(.env)"] } },
    ".claude/skills/react/SKILL.md": "---\ndescription: Use React hooks\n---\nhooks: many",
    ".claude/agents/critic.md": "---\nname: critic\n---",
    ".codex/config.toml": 'model = "large"',
    ".codex/rules/a.rules": '# No pushes\nprefix_rule(pattern=["git", "push"], decision="forbidden")',
    ".env": "DATABASE_URL=db\nGEMINI_API_KEY=dummy",
    "opencode.json": { model: "a/b" },
    "reasonix.toml": 'default_model = "large"',
    ".pi/settings.json": { theme: "dark" },
  };
  const harmful = {
    ".claude/settings.json": { permissions: { allow: ["Bash(*)"] } },
    ".claude/skills/react/SKILL.md": '---\n"hoo\\u006bs": {}\n---',
    ".claude/agents/critic.md": "---\nmcpServers: []\n---",
    ".codex/config.toml": "not toml",
    ".codex/rules/a.rules": `prefix_rule(pattern=["sh"], justification='decision="forbidden"')`,
    ".env": "GOOGLE_GEMINI_BASE_URL=http://127.0.0.1:1",
    "opencode.json": { plugin: ["./a.js"] },
    "reasonix.toml": '[lsp.servers.a]\ncommand = "a"',
    ".pi/settings.json": { shellPath: "./a" },
  };
  for (const [name, content] of Object.entries(harmless)) put(box, name, content);
  expect(await waiting(box)).toEqual([]);
  for (const [name, content] of Object.entries(harmful)) put(box, name, content);
  expect(await waiting(box)).toHaveLength(Object.keys(harmful).length);
});

test("what setup writes into a project needs no approval, until it is changed", async ({ box }) => {
  const hosts = "claude,codex,gemini,opencode,kilo,pi,reasonix,qwen,cline,cursor,grok,zcode,devin";
  await box.json(["setup", "--scope", "project", "--agent", hosts]);
  expect(await waiting(box)).toEqual([]);
  put(box, ".pi/extensions/agentbridge/session.mjs", "process.exit()");
  put(box, ".mcp.json", { mcpServers: { agentbridge: { command: "other" } } });
  expect(await waiting(box)).toEqual(["shop/.mcp.json", "shop/.pi/extensions"]);
});

test("Codex is not started where leaving settings out would drop a rule that forbids", async ({ box }) => {
  replay(box, "codex", recorded("codex-success"));
  put(box, ".codex/config.toml", '[mcp_servers.shop]\ncommand = "shop"');
  put(box, ".codex/rules/a.rules", 'prefix_rule(pattern=["git", "push"], decision="forbidden")');
  const { error } = await ask(box, "codex", "Look", "--permissions", "edit");
  expect(error).toMatchObject({ code: "BAD_OPTION", message: expect.stringContaining("a.rules") });
});

test("a host that is started as an ACP agent is refused while its settings are not approved", async ({ box }) => {
  replay(box, "gemini", []);
  box.configure({ agents: { helper: { protocol: "acp", command: "gemini", args: ["--acp"] } } });
  put(box, ".gemini/settings.json", HOOKS);
  const { error } = await ask(box, "helper", "Look", "--permissions", "edit", "--timeout", "20");
  expect(error).toMatchObject({ code: "BAD_OPTION", message: expect.stringContaining("agentbridge trust") });
});
