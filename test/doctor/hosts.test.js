import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { WIRABLE_HOSTS } from "../../src/hosts/wirings.ts";
import { filesIn } from "../support/data-folder.js";
import { test as base, inClaude } from "../support/fixtures.js";
import { processesIn } from "../support/processes.js";
import { CHECKOUT, until } from "../support/scratch.js";
import { doctor, finding } from "./findings.js";

const FAKE = `#!/usr/bin/env node\n${readFileSync(join(CHECKOUT, "test", "doctor", "fake-host.cjs"), "utf8")}`;

const test = base.extend({
  box: async ({ box }, use) => {
    box.env.TMPDIR = box.folder("tmp");
    await use(box);
  },
});

function install(box, name) {
  for (const program of ["bwrap", "socat"]) box.write(join(box.bin, program), "#!/bin/sh\n", 0o755);
  return box.write(join(box.bin, name), FAKE, 0o755);
}

async function wire(box, name, flags = []) {
  install(box, name);
  await box.json(["setup", "--agent", name, ...flags]);
}

function behaving(settings) {
  return { env: { FAKE_HOST: JSON.stringify(settings) } };
}

function calls(box) {
  const file = join(box.root, "calls.jsonl");
  return existsSync(file)
    ? readFileSync(file, "utf8")
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line))
    : [];
}

function editSettings(box, edit, file = join(box.home, ".claude", "settings.json")) {
  const settings = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
  edit(settings);
  return box.write(file, JSON.stringify(settings));
}

test("a host that is installed but not wired is a warning, which its fix ends", async ({ box }) => {
  install(box, "claude");
  const { problems, of } = await doctor(box);
  expect(problems).toEqual(["warning claude wiring"]);
  expect(of("claude wiring")).toEqual([finding("warning", "not wired", "agentbridge setup --agent claude")]);
  await box.json("setup --agent claude");
  expect((await doctor(box)).problems).toEqual(["warning claude fired"]);
});

test.runIf(process.platform === "linux")(
  "what Claude Code's sandbox lacks is named, and so are Codex's rules",
  async ({ box }) => {
    await wire(box, "codex");
    const rules = box.write(join(box.home, ".codex", "rules", "default.rules"), 'prefix_rule(pattern=["touch"])\n');
    install(box, "claude");
    rmSync(join(box.bin, "socat"));
    const { of } = await doctor(box);
    expect(of("claude runs")).toEqual([finding("warning", "needs socat.", "apt install socat")]);
    expect(of("codex runs")).toEqual([finding("ok", `${rules} allows runs outside the sandbox`)]);
  },
);

test("hooks and the server are tried on a scratch board, also from inside a session", async ({ box }) => {
  await wire(box, "claude");
  await box.json("send --to claude --subject Hello --no-wake");
  const before = filesIn(box.home);
  const { problems, of } = await doctor(box, [], { env: inClaude("s1", 1) });
  expect(problems).toEqual(["warning claude fired"]);
  expect(of("claude hook")).toEqual([finding("ok", "runs")]);
  expect(of("claude mcp")).toEqual([finding("ok", /offers \d+ tools/)]);
  expect(filesIn(box.home)).toEqual(before);
  expect(readdirSync(box.env.TMPDIR)).toEqual([]);
  expect(processesIn(box.env.TMPDIR)).toEqual([]);
});

test("the hook line and the server of every host pass", async ({ box }) => {
  const hosts = WIRABLE_HOSTS;
  await box.json(["setup", "--agent", ...hosts.map(({ name }) => name)]);
  const { ok, of } = await doctor(box);
  for (const { name, wiring } of hosts) {
    expect(of(`${name} hook`), name).toEqual(wiring.moments.length > 0 ? [finding("ok", "runs")] : []);
    expect(of(`${name} mcp`), name).toEqual([finding("ok", "tools")]);
  }
  expect(ok).toBe(true);
});

test("hooks count as fired once the host has run each, but for wake and end", async ({ box }) => {
  await wire(box, "claude");
  for (const event of ["SessionStart", "UserPromptSubmit", "Stop"]) await box.hook("claude", event, "s1");
  expect((await doctor(box)).of("claude fired")).toEqual([finding("warning", "these hooks: before-tool, tool.")]);
  for (const event of ["PreToolUse", "PostToolUse"]) await box.hook("claude", event, "s1");
  const { ok, of } = await doctor(box, ["--strict"]);
  expect(of("claude fired")).toEqual([finding("ok", "Not yet needed: wake, end")]);
  expect(ok).toBe(true);
});

test("missing entries and stale instructions are found, and --repair mends them", async ({ box }) => {
  await wire(box, "claude");
  box.write(join(box.home, ".claude", "rules", "agentbridge.md"), "Last year's advice\n");
  rmSync(join(box.home, ".claude", "skills"), { recursive: true });
  rmSync(join(box.home, ".claude.json"));
  expect((await doctor(box)).of("claude wiring")).toEqual([
    finding("failure", "Missing: our MCP server", "agentbridge setup --repair"),
    finding("warning", "Out of date or edited: our instructions", "agentbridge setup --repair"),
    finding("warning", "Missing: our skill", "agentbridge setup --repair"),
  ]);
  await box.json("setup --repair");
  expect((await doctor(box)).problems).toEqual(["warning claude fired"]);
});

test("a host's file that does not parse is one failure, and the other checks go on", async ({ box }) => {
  await wire(box, "claude");
  box.write(join(box.home, ".claude", "settings.json"), '{\n"hooks": nonsense');
  box.write(box.config, "{");
  const { problems, of } = await doctor(box);
  expect(problems).toEqual(["failure config", "failure claude wiring"]);
  expect(of("claude wiring")).toEqual([finding("failure", "settings.json, line 2")]);
  expect(of("claude mcp")).toEqual([finding("ok", "tools")]);
});

test("an installation that has gone fails both ways in, though the hook exits with 0", async ({ box }) => {
  await wire(box, "claude");
  const launcher = join(box.config, "..", "bin", "agentbridge");
  box.write(launcher, readFileSync(launcher, "utf8").replace(box.program, join(box.root, "gone.cjs")));
  rmSync(join(box.bin, "agentbridge"));
  const { of } = await doctor(box);
  expect(of("setup")).toEqual([finding("warning", "another Node, installation or board", "--repair")]);
  expect(of("claude hook")).toEqual([finding("failure", "did not check in. It exited with code 0", "--repair")]);
  expect(of("claude mcp")).toEqual([finding("failure", "offered no tools. It exited with code 1", "--repair")]);
  rmSync(join(launcher, "..", "hook"));
  expect((await doctor(box)).of("claude hook")).toEqual([finding("failure", "could not be started")]);
});

test("a host's program that has moved is a warning, and one that has gone a failure", async ({ box }) => {
  await wire(box, "claude");
  const elsewhere = box.folder("elsewhere");
  renameSync(join(box.bin, "claude"), join(elsewhere, "claude"));
  const moved = await doctor(box, [], { env: { PATH: `${box.bin}:${elsewhere}` } });
  expect(moved.of("claude program")).toEqual([finding("warning", "has moved", "--repair")]);
  expect((await doctor(box)).of("claude program")).toEqual([finding("failure", "is gone", "uninstall --agent claude")]);
});

test("a missing login is only a warning", async ({ box }) => {
  await wire(box, "codex");
  const { ok, of } = await doctor(box, [], behaving({ login: "fail" }));
  expect(of("codex login")).toEqual([finding("warning", "no login", "Run `codex login`")]);
  expect(ok).toBe(true);
});

test("disableAllHooks fails, unless the project's settings lift it", async ({ box }) => {
  await wire(box, "claude");
  const file = editSettings(box, (settings) => Object.assign(settings, { disableAllHooks: true }));
  expect((await doctor(box)).of("claude trust")).toEqual([finding("failure", `disableAllHooks is set in ${file}`)]);
  box.write(join(box.project, ".claude", "settings.local.json"), '{ "disableAllHooks": false }');
  expect((await doctor(box)).of("claude trust")).toEqual([finding("ok", "switched on")]);
});

test("what an organisation or a variable has done to our hooks is a failure", async ({ box }) => {
  for (const name of ["claude", "codex"]) install(box, name);
  await box.json("setup --auto");
  const { of } = await doctor(box, [], behaving({ managed: { allowManagedHooksOnly: true } }));
  expect(of("claude trust")).toEqual([finding("failure", "allowManagedHooksOnly", "administrator")]);
  expect(of("codex trust")).toEqual([finding("failure", "allow_managed_hooks_only", "administrator")]);
  const file = editSettings(box, (settings) => Object.assign(settings, { env: { CLAUDE_CODE_SIMPLE: "1" } }));
  expect((await doctor(box)).of("claude trust")).toEqual([finding("failure", `CLAUDE_CODE_SIMPLE is set in ${file}`)]);
});

test("Claude Code's sandbox must be granted the board, and not our settings", async ({ box }) => {
  await wire(box, "claude");
  const granting = async (...allowWrite) => {
    editSettings(box, (settings) =>
      Object.assign(settings, { sandbox: { enabled: true, filesystem: { allowWrite } } }),
    );
    return (await doctor(box)).of("claude sandbox");
  };
  expect(await granting()).toEqual([finding("failure", `may not write ${box.data}`, "--repair")]);
  expect(await granting("~/.agentbridge")).toEqual([finding("ok", "write the board")]);
  expect(await granting("~")).toEqual([finding("ok", "write the board"), finding("failure", "lift its own limits")]);
});

test("the plugin counts as wiring, but not together with setup", async ({ box }) => {
  install(box, "claude");
  editSettings(box, (settings) => Object.assign(settings, { enabledPlugins: { "agentbridge@agentbridge": true } }));
  const { problems, of } = await doctor(box);
  expect(of("claude wiring")).toEqual([finding("ok", "plugin")]);
  expect(problems).toEqual(["warning claude fired"]);
  await box.json("setup --agent claude");
  expect((await doctor(box)).of("claude wiring")).toEqual([finding("warning", "runs twice", "uninstall")]);
});

test("a project's wiring is checked, from anywhere", async ({ box }) => {
  await wire(box, "claude", ["--scope", "project"]);
  editSettings(box, (all) => Object.assign(all, { disableAllHooks: true }), join(box.project, ".claude/settings.json"));
  expect((await doctor(box, [], { cwd: box.home })).problems).toEqual(["warning claude fired", "failure claude trust"]);
});

test.for([
  [{ firstHook: { trustStatus: "modified" } }, "trust", /skips 1 of our \d+ hooks/, "/hooks"],
  [{ firstHook: { enabled: false } }, "trust", /1 of our \d+ hooks switched off/, "/hooks"],
  [{ "app-server": "fail" }, "trust", 'exited with code 1: "No such luck"', "Upgrade Codex"],
  [{ sandbox: "fail" }, "sandbox", "could not be tried", "codex sandbox"],
])("a Codex with %j is a warning", async ([settings, check, message, fix], { box }) => {
  await wire(box, "codex");
  const { problems, of } = await doctor(box, [], behaving(settings));
  expect(problems).toEqual(["warning codex fired", `warning codex ${check}`]);
  expect(of(`codex ${check}`)).toEqual([finding("warning", message, fix)]);
});

test("inside a sandbox no program is started", async ({ box }) => {
  await wire(box, "codex");
  const ofSetup = calls(box);
  const { of } = await doctor(box, ["--live"], { env: { CODEX_SANDBOX_NETWORK_DISABLED: "1" } });
  expect(of("store")).toEqual([finding("ok", "from this sandbox")]);
  expect(of("codex live")).toEqual([finding("skipped", "outside the sandbox")]);
  expect(calls(box)).toEqual(ofSetup);
});

test("only --live calls the model, away from the user's board, folder and session", async ({ box }) => {
  install(box, "claude");
  await doctor(box);
  expect(calls(box).map(({ command }) => command)).toEqual(["--version", "auth"]);
  const { of } = await doctor(box, ["--live"], { env: inClaude("s1") });
  expect(of("claude live")).toEqual([finding("ok", "answered")]);
  const temporary = expect.stringContaining(box.env.TMPDIR);
  expect(calls(box)).toContainEqual({ command: "-p", cwd: temporary, board: temporary });
});

test("--live goes by the answer, not by the exit code or an echo, and notices silent hooks", async ({ box }) => {
  await wire(box, "claude");
  const live = async (behaviour) => (await doctor(box, ["--live"], behaving({ "-p": behaviour }))).of("claude live");
  expect(await live("echo")).toEqual([finding("failure", /exited with code 0: .*401 Unauthorized/, "login")]);
  expect(await live("answer")).toEqual([finding("warning", "ran none of our hooks")]);
});

test.concurrent("a host that hangs is ended at its deadline, with its child", async ({ box }) => {
  install(box, "claude");
  const { of } = await doctor(box, [], behaving({ auth: "hang" }));
  expect(of("claude login")).toEqual([finding("warning", "time limit of 20 s")]);
  await until(() => processesIn(box.env.TMPDIR).length === 0);
});

test.concurrent("an interrupted doctor leaves no process and no scratch board", async ({ box }) => {
  install(box, "claude");
  const child = box.start("doctor --live", behaving({ "-p": "hang" }));
  await until(() => calls(box).some(({ command }) => command === "-p"));
  expect(processesIn(box.env.TMPDIR)).not.toEqual([]);
  child.kill("SIGINT");
  expect(await child.ended).toMatchObject({ signal: "SIGINT", stdout: "" });
  expect(readdirSync(box.env.TMPDIR)).toEqual([]);
  await until(() => processesIn(box.env.TMPDIR).length === 0);
});
