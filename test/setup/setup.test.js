import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { VERBS } from "../../src/features/all-verbs.ts";
import { toolsOf } from "../../src/mcp/tools.ts";
import { TOOLSET_NAMES } from "../../src/verbs/verb.ts";
import { CONFIG, RECEIPTS, SETTINGS, snapshot, statesOf, test } from "./machine.js";

test("--auto wires the hosts on PATH, and a second run changes nothing", async ({ box, home }) => {
  const { stdout, code } = await box.run("setup --auto");
  expect(code).toBe(0);
  expect(stdout).toMatch(/Codex: .*trust.*first prompt/);
  expect(statSync(box.data).mode & 0o777).toBe(0o700);
  expect(readdirSync(box.home).sort()).toEqual([".agentbridge", ".claude", ".claude.json", ".codex", ".config"]);
  for (const host of ["claude", "codex"]) {
    expect(new Set(Object.values(await statesOf(box, host)))).toEqual(new Set(["present"]));
  }
  expect(home.text(CONFIG)).not.toMatch(/trusted_hash|required/);

  const wired = home.snapshot();
  expect((await box.run("setup --auto")).stdout).toContain("Claude Code: already wired");
  expect(home.snapshot()).toEqual(wired);
});

test("the allow-rules name each of the board's commands and tools, and nothing else", async ({ box, home }) => {
  await box.json(["setup", "--agent", "claude", "--toolsets", ...TOOLSET_NAMES]);
  const { allow } = home.parse(SETTINGS).permissions;
  const tools = toolsOf(VERBS)
    .map(({ name }) => name)
    .concat("ask_claude", "dispatch_claude", "ask_codex", "dispatch_codex")
    .filter((tool) => !/^(reset_bridge|rollback_snapshot|bridge_(wake|doctor|clean|project))$/.test(tool))
    .map((tool) => `mcp__agentbridge__${tool}`);
  const rules = allow.filter((rule) => !tools.includes(rule));
  const commands = rules.flatMap((rule) => /^Bash\(agentbridge ([\w-]+) \*\)$/.exec(rule)?.[1] ?? []);
  expect(rules).toEqual(
    ["Bash", "PowerShell"].flatMap((tool) => commands.map((one) => `${tool}(agentbridge ${one} *)`)),
  );
  expect(allow).toEqual(expect.arrayContaining(tools));
  expect(commands).toContain("send");
  for (const name of [
    "wake",
    "setup",
    "uninstall",
    "doctor",
    "clean",
    "mcp",
    "hook",
    "reset",
    "raw-log",
    "import",
    "export",
  ])
    expect(commands).not.toContain(name);
  const help = (await box.run("help --all")).stdout;
  for (const name of commands) expect(help).toContain(`\n  ${name} `);
});

test("a hook line works with no environment, from folders with spaces and quotes", async ({ box, home }) => {
  const odd = box.folder(`it's "my" $HOME \`id\``);
  const env = { AGENTBRIDGE_HOME: join(odd, "data"), AGENTBRIDGE_CONFIG: join(odd, "trusted", "config.json") };
  await box.json("setup --auto", { env });
  await box.json("send --to claude --subject Greetings --no-wake", { env });

  const { command } = home.parse(SETTINGS).hooks.UserPromptSubmit[0].hooks[0];
  const input = JSON.stringify({ session_id: "s1", cwd: box.project, hook_event_name: "UserPromptSubmit" });
  const bare = { AGENTBRIDGE_HOME: undefined, PATH: "/nowhere" };
  expect((await box.spawn("/bin/sh", ["-c", command], { input, env: bare }).ended).stdout).toContain("Greetings");
  expect(home.parse(CONFIG).sandbox_workspace_write.writable_roots).toEqual([env.AGENTBRIDGE_HOME]);

  rmSync(join(odd, "trusted", "setup.json"));
  await box.json("uninstall", { env });
  expect(existsSync(home.path(SETTINGS))).toBe(false);
});

test("--dry-run shows a diff without the user's secrets, and writes nothing", async ({ box, home }) => {
  home.write(".claude.json", '{\n  "token": "sk-first",\n  "primaryApiKey": "sk-last"\n}\n');
  home.write(SETTINGS, '{"env":{"ANTHROPIC_API_KEY":"sk-inline"}}');
  const before = snapshot(box.root);
  const { stdout, code } = await box.run("setup --dry-run");
  expect(code).toBe(0);
  expect(stdout).toContain(`+++ ${home.path(CONFIG)}\n`);
  expect(stdout).toContain("\n+[mcp_servers.agentbridge]\n");
  expect(stdout).not.toContain("sk-");
  expect(snapshot(box.root)).toEqual(before);
});

test("--as names one host, and --repair keeps the name and mends what is gone", async ({ box, home }) => {
  await box.json("setup --agent Codex --as Reviewer");
  expect(home.parse(".config/agentbridge/hosts.json").hosts).toEqual({
    codex: { name: "reviewer", program: join(box.bin, "codex") },
  });
  const wired = home.snapshot();
  rmSync(home.path(".codex/hooks.json"));
  home.write(".config/agentbridge/bin/hook", "damaged");
  home.edit(".codex/AGENTS.md", (text) => text.replace("task board", "old board"));
  expect(await statesOf(box, "codex")).toMatchObject({ hooks: "missing", instructions: "outdated", mcp: "present" });
  expect((await box.run("setup status")).stdout).toContain("Next: agentbridge setup --repair");

  await box.json("setup --repair");
  const saved = home.path(".codex/AGENTS.md.edited");
  expect(home.snapshot()).toEqual({ ...wired, [saved]: expect.stringContaining("old board") });
});

test("CLAUDE_CONFIG_DIR and CODEX_HOME move the settings, and are remembered", async ({ box, home }) => {
  const before = home.snapshot();
  await box.json("setup --auto", { env: { CLAUDE_CONFIG_DIR: home.path("work"), CODEX_HOME: home.path("cx") } });
  await box.json("setup --repair");
  expect(readdirSync(box.home).sort()).toEqual([".agentbridge", ".config", "cx", "work"]);
  expect(home.parse("work/.claude.json").mcpServers.agentbridge.args).toEqual(["mcp", "--toolsets", "board,coder"]);

  await box.json("setup --agent claude");
  expect(home.parse("work/settings.json")).toEqual(home.parse(SETTINGS));
  await box.json("uninstall");
  expect(home.snapshot()).toEqual(before);
});

test("--scope project writes into the checkout, and uninstall finds it from anywhere", async ({ box, home }) => {
  box.write("shop/AGENTS.md", "# Shop\n");
  const cwd = box.folder("shop/src");
  const before = snapshot(box.project);
  await box.json("setup --auto --scope project", { cwd });
  expect(readdirSync(box.project).sort()).toEqual([".claude", ".codex", ".git", ".mcp.json", "AGENTS.md", "src"]);
  expect(readFileSync(join(box.project, "AGENTS.md"), "utf8")).toMatch(/^# Shop\n\n<!-- agentbridge:start/);
  expect(existsSync(home.path(".claude"))).toBe(false);

  await box.json("uninstall", { cwd: box.home });
  expect(snapshot(box.project)).toEqual(before);
  expect((await box.run("setup --auto --scope project", { cwd: box.home })).code).toBe(2);
});

test("Codex's block goes into an override that is in use, and its providers' keys are forwarded", async ({
  box,
  home,
}) => {
  home.write(CONFIG, '[model_providers.own]\nenv_key = "OWN_KEY"\n# env_key = "OLD_KEY"\n');
  home.write(".codex/AGENTS.override.md", "");
  await box.json("setup --agent codex");
  expect(home.text(".codex/AGENTS.md")).toContain("agentbridge send");
  expect(home.parse(CONFIG).mcp_servers.agentbridge.env_vars.filter((name) => /^O[WL]/.test(name))).toEqual([
    "OWN_KEY",
  ]);

  home.write(".codex/AGENTS.override.md", "Be brief.\n");
  await box.json("setup --repair");
  expect(home.text(".codex/AGENTS.override.md")).toContain("agentbridge send");
  expect(existsSync(home.path(".codex/AGENTS.md"))).toBe(false);
});

test("setup and uninstall work on a damaged board", async ({ box, home }) => {
  for (const name of ["activity.jsonl", "board.json"]) box.write(join(box.data, name), '{"format":99');
  await box.json("setup --auto");
  expect(home.parse(SETTINGS).hooks.Stop).toHaveLength(1);
  await box.json("uninstall");
  expect(box.read("activity.jsonl")).toBe('{"format":99');
});

test("setups that run at once lose none of each other's receipts", async ({ box, home }) => {
  const before = home.snapshot();
  await Promise.all(["claude", "codex", "claude", "codex"].map((host) => box.json(["setup", "--agent", host])));
  expect(home.parse(RECEIPTS).installs).toHaveLength(2);
  expect(home.parse(SETTINGS).hooks.Stop).toHaveLength(1);
  await box.json("uninstall");
  expect(Object.values(home.snapshot()).filter((entry) => entry !== "folder")).toEqual(Object.values(before));
});

test.for([
  ["setup", "--auto"],
  ["setup --agent codx", "Did you mean codex?"],
  ["setup --agent ,", "no host"],
  ["setup --auto --as bob", "--agent HOST"],
  ["setup --agent claude --as human", "taken"],
  ["setup --agent claude --as codex", "taken"],
  ["setup --agent claude --as a/b", "not a valid name"],
  ["setup --auto --toolsets bord", "Did you mean board?"],
  ["setup --auto --scope global", "user, project"],
  ["setup --auto --project shop", "--scope project"],
  ["uninstall --agent claude --purge-data", "Leave out"],
])("%s is refused, and nothing is written", async ([args, hint], { box, home }) => {
  const { code, stderr } = await box.run(args, { keepStdin: true });
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(hint) });
  expect(readdirSync(home.path("."))).toEqual([]);
});

test("no sandbox is granted the home folder, and a program of the user's is not overwritten", async ({ box, home }) => {
  home.write("bin/agentbridge", "mine");
  const before = home.snapshot();
  expect((await box.run("setup --auto", { env: { AGENTBRIDGE_HOME: box.home } })).stderr).toContain(
    "inside the data folder",
  );
  const env = { AGENTBRIDGE_CONFIG: home.path("bridge.json") };
  expect((await box.run("setup --auto", { env })).stderr).toContain("setup did not write it");
  expect(home.snapshot()).toEqual(before);
});
