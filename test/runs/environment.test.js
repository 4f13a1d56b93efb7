import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect } from "vitest";
import { recorded, replay } from "../launchers/recorded-host.js";
import { preload, until } from "../support/scratch.js";
import { startServer, TOKEN } from "../support/server.js";
import { FINISH, test } from "../support/team.js";
import { approvalOn, flow } from "../workflows/support.js";

/** Two projects whose shells have their own variables and tools, and a login shell whose profile exports a key. */
function twoProjects(box, team) {
  const log = join(box.root, "seen.jsonl");
  const note = (what) =>
    `require("node:fs").appendFileSync(${JSON.stringify(log)}, JSON.stringify({ what: "${what}", env: process.env }) + "\\n");`;
  const finish = `for (const args of [["claim"], ["done", "--result", "ok"]]) require("node:child_process").spawnSync("agentbridge", args);`;
  team.program("probe", `${note("agent")}${finish} console.log("ok");`);
  const profile = `#!/bin/sh\necho Welcome\nexport PERSONS_KEY=from-the-profile\nshift 2\nexec /bin/sh "$@"\n`;
  const SHELL = box.write("login-shell", profile, 0o755);
  const shellIn = (name) => {
    const cwd = box.repository(name);
    const venv = box.folder(`venvs/${name}`);
    const PATH = [join(cwd, "node_modules", ".bin"), join(cwd, "tools"), join(venv, "bin"), box.bin].join(delimiter);
    const own = { DATABASE_URL: `db-of-${name}`, [`ONLY_${name}`]: "1", CODEX_HOME: `/codex-of-${name}` };
    return { cwd, env: { ...own, SHELL, PATH, VIRTUAL_ENV: venv, TMPDIR: join(cwd, "tmp") } };
  };
  const seen = (what) =>
    until(() => {
      const lines = existsSync(log) ? readFileSync(log, "utf8").split("\n").slice(0, -1) : [];
      return lines.map((line) => JSON.parse(line)).findLast((entry) => entry.what === what)?.env;
    });
  return { alpha: shellIn("alpha"), shop: shellIn("shop"), note, seen };
}

/** Leaves a courier of that shell alive, with a run that stands at a gate. */
async function keepBusy(team, shell) {
  team.agent("slow", [[{ gate: "work" }, ...FINISH]]);
  await team.send("slow", [], shell);
  await team.reached("work");
}

const tracesOf = (name, env) => Object.entries(env).filter((entry) => entry.join().includes(name));

function expectPersons(env, box) {
  expect(tracesOf("alpha", env)).toEqual([]);
  expect(env).toMatchObject({ HOME: box.home, PERSONS_KEY: "from-the-profile", PATH: box.bin });
}

test("a task runs with its own project's variables while another project's courier lives", async ({ box, team }) => {
  const { alpha, shop, seen } = twoProjects(box, team);
  await keepBusy(team, alpha);
  await team.send("probe", [], shop);
  const env = await seen("agent");
  expect(tracesOf("alpha", env)).toEqual([]);
  expect(env).toMatchObject(shop.env);
});

test("a task that waits for room keeps its project's variables", async ({ box, team }) => {
  const { alpha, shop, seen } = twoProjects(box, team);
  team.configure({ runs: { maxConcurrency: 1 } });
  await keepBusy(team, alpha);
  await team.send("probe", [], shop);
  team.open("work");
  expect(await seen("agent")).toMatchObject(shop.env);
});

test("a sandboxed wait outlasts the pause of another project's courier", async ({ box, team }) => {
  const { alpha, shop, seen } = twoProjects(box, team);
  const sandboxed = { ...shop, env: { ...shop.env, SANDBOX_RUNTIME: "1" } };
  await box.json("project init", shop);
  await keepBusy(team, alpha);
  await team.send("probe", [], sandboxed);
  await box.json("wait 2", sandboxed);
  expectPersons(await seen("agent"), box);
  expect(team.events.some(({ detail }) => detail?.includes("without the variables of a shell"))).toBe(true);
});

test("git has no variable of the caller's project, and is none that it supplies", async ({ box, team }) => {
  const { alpha, shop, note, seen } = twoProjects(box, team);
  box.write(join(box.bin, "git"), `#!/usr/bin/env node\n${note("git")}`, 0o755);
  box.write(join(alpha.cwd, "tools", "git"), `#!/usr/bin/env node\nprocess.env.IS = "alpha's";${note("git")}`, 0o755);
  await box.json("project init", alpha);
  await box.run("snapshot create", { ...alpha, cwd: shop.cwd });
  expect(tracesOf("alpha", await seen("git"))).toEqual([]);
});

test.for(["shop", "alpha"])(
  "a workflow's command that is approved from %s has no other project's variables",
  async (name, { box, team }) => {
    const { note, seen, ...shells } = twoProjects(box, team);
    flow(box, [
      { id: "gate", approval: "Go on?" },
      { id: "check", after: "gate", run: ["node", "-e", note("command")] },
    ]);
    await box.json("workflow run flow.yaml --detach", shells.shop);
    const { id } = await approvalOn(box);
    await team.settled();
    await keepBusy(team, shells.alpha);
    await box.json(["review", id, "--verdict", "approve", "--project", "shop"], shells[name]);
    const env = await seen("command");
    expect(tracesOf("alpha", env)).toEqual([]);
    expect(env).toMatchObject(name === "shop" ? shells.shop.env : { PERSONS_KEY: "from-the-profile" });
  },
);

test("a retry that another project's hook picks up has the person's own variables", async ({ box, team }) => {
  const { alpha, shop, seen } = twoProjects(box, team);
  const { probe } = team.settings.agents;
  team.agent("probe", [[{ complain: "You've hit your usage limit." }, { exit: 1 }]]);
  await team.send("probe", [], shop);
  await team.settled();
  team.configure({ agents: { probe } });
  const env = { ...alpha.env, ...preload("clock.cjs"), CLOCK_SHIFT_MS: String(16 * 60_000) };
  await box.hook("claude", "UserPromptSubmit", "window", { cwd: alpha.cwd, env });
  expectPersons(await seen("agent"), box);
  await until(async () => (await team.task()).status === "completed");
});

test.for([
  ["ask", "--cwd"],
  ["dispatch", "--cwd"],
  ["ask", "--project"],
])("%s %s into another project leaves the caller's variables behind", async ([command, flag], { box, team }) => {
  const { alpha, shop, seen } = twoProjects(box, team);
  await box.json("project init", shop);
  await box.json([command, "probe", "Hello", flag, flag === "--cwd" ? shop.cwd : "shop"], alpha);
  expectPersons(await seen("agent"), box);
});

test("a server started in one project keeps its variables from the others", async ({ box, team }) => {
  const { alpha, shop, seen } = twoProjects(box, team);
  await box.json("project init", shop);
  const server = await startServer(box, { cwd: alpha.cwd, env: { ...alpha.env, AGENTBRIDGE_TOKEN: TOKEN } });
  await server.json("POST /api/tasks?project=shop", { to: "probe", subject: "Fix the cart" });
  expectPersons(await seen("agent"), box);
});

test("a shell outside any project lends its variables to the project that it names", async ({ box, team }) => {
  const { shop, seen } = twoProjects(box, team);
  await box.json("project init", shop);
  await team.send("probe", ["--project", "shop"], { cwd: box.home, env: { PERSONS_KEY: "typed" } });
  expect(await seen("agent")).toMatchObject({ PERSONS_KEY: "typed" });
});

test("a checkout shares a repository's variables only if the repository names it", async ({ box, team }) => {
  const { alpha, seen } = twoProjects(box, team);
  const linked = box.folder("linked");
  const gitFolder = join(alpha.cwd, ".git", "worktrees", "linked");
  box.write(join(linked, ".git"), `gitdir: ${gitFolder}\n`);
  box.write(join(gitFolder, "commondir"), "../..\n");
  await box.json(["ask", "probe", "Hello", "--cwd", linked], alpha);
  expect((await seen("agent")).DATABASE_URL).toBeUndefined();

  box.write(join(gitFolder, "gitdir"), `${join(linked, ".git")}\n`);
  await box.json(["ask", "probe", "Hello", "--cwd", linked], alpha);
  expect((await seen("agent")).DATABASE_URL).toBe("db-of-alpha");
});

test("a run that lacks a login in another project says which variables it went without", async ({ box, team }) => {
  const { alpha, shop } = twoProjects(box, team);
  replay(box, "claude", recorded("claude-not-logged-in"));
  const { error } = await team.ask(["claude", "Hello", "--cwd", shop.cwd], alpha);
  expect(error).toMatchObject({ code: "NOT_LOGGED_IN", message: expect.stringContaining("shell's profile") });
});

test("a login shell that fails leaves a run the machine's variables", async ({ box, team }) => {
  const { alpha, shop, seen } = twoProjects(box, team);
  box.write("login-shell", "#!/bin/sh\nexit 3\n");
  await box.json(["ask", "probe", "Hello", "--cwd", shop.cwd], alpha);
  const env = await seen("agent");
  expect(tracesOf("alpha", env)).toEqual([]);
  expect(env).toMatchObject({ HOME: box.home, PATH: box.bin });
});

test("an event hook and a notifier have no variable of another project, and none is stored", async ({ box, team }) => {
  const { alpha, shop, note, seen } = twoProjects(box, team);
  team.desktop(note("notifier"));
  await box.json("project init", shop);
  team.configure({ eventHooks: [{ on: ["task.completed"], command: "node", args: ["-e", note("hook")] }] });
  await team.send("probe", ["--project", "shop"], alpha);
  expectPersons(await seen("hook"), box);
  expect(tracesOf("alpha", await seen("notifier"))).toEqual([]);

  await team.settled();
  const files = readdirSync(box.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8")).join();
  expect(stored).not.toMatch(/db-of-|from-the-profile/);
});

const SITUATION = {
  ...{ GIT_DIR: "/caller/.git", GIT_INDEX_FILE: "/caller/index", GIT_AUTHOR_DATE: "@1 +0000", GIT_AUTHOR_NAME: "Ann" },
  ...{ TMUX: "/caller/tmux", TERM_PROGRAM: "vscode", GPG_TTY: "/caller/tty", CLAUDE_CODE_SSE_PORT: "1234" },
  ...{ npm_lifecycle_event: "test", INIT_CWD: "/caller", OLDPWD: "/caller" },
};

test("a run has nothing that only described its caller's situation", async ({ box, team }) => {
  const { seen } = twoProjects(box, team);
  const kept = { GIT_SSH_COMMAND: "ssh -4", SSH_AUTH_SOCK: "/agent", npm_config_registry: "http://127.0.0.1:1" };
  await box.json("ask probe Hello", { env: { ...SITUATION, ...kept } });
  const env = await seen("agent");
  expect(Object.keys(SITUATION).filter((name) => name in env)).toEqual([]);
  expect(env).toMatchObject(kept);
});

test("what the settings gave one run does not pass on through a command that outlives it", async ({ box, team }) => {
  const { seen } = twoProjects(box, team);
  team.agent("outer", [[{ say: "ok" }]], { env: { OUTERS_KEY: "its own" } });
  await box.json("ask outer Hello --permissions edit", { env: { DATABASE_URL: "db" } });
  await team.send("probe", [], { env: team.launches[0].env });
  const env = await seen("agent");
  expect(env.OUTERS_KEY).toBeUndefined();
  expect(env.DATABASE_URL).toBe("db");
});

test.for([
  ["the one beside it", true],
  ["ours", false],
])("a recorded host finds a Node, %s, from a PATH that has none", async ([, hasOwn], { box }) => {
  const answer = { type: "item.completed", item: { id: "1", type: "agent_message", text: "" } };
  const script = `#!/usr/bin/env node
    const answer = ${JSON.stringify(answer)};
    answer.item.text = process.env.PATH;
    for (const line of [answer, { type: "turn.completed" }]) console.log(JSON.stringify(line));`;
  box.configure({ agents: { codex: { protocol: "exec" } } });
  const program = box.write("nvm/bin/codex", script, 0o755);
  const folder = join(box.root, "nvm", "bin");
  if (hasOwn) symlinkSync(process.execPath, join(folder, "node"));
  box.write(join(box.config, "..", "hosts.json"), JSON.stringify({ hosts: { codex: { program } } }));
  const apps = box.folder("apps");
  const { code, stdout } = await box.run("ask codex Hello", { env: { PATH: apps } });
  expect(code).toBe(0);
  expect(stdout.split(delimiter)[0]).toBe(hasOwn ? folder : apps);
});

test("a key that Copilot CLI keeps from its commands reaches the run from the profile, and nothing else does", async ({
  box,
  team,
}) => {
  const { shop, seen } = twoProjects(box, team);
  const profile = readFileSync(shop.env.SHELL, "utf8").replace("export", "export ANTHROPIC_API_KEY=dummy");
  box.write(shop.env.SHELL, profile, 0o755);
  await team.send("probe", [], { ...shop, env: { ...shop.env, COPILOT_LOADER_PID: "1" } });
  const env = await seen("agent");
  expect(env).toMatchObject({ ...shop.env, ANTHROPIC_API_KEY: "dummy" });
  expect([env.PERSONS_KEY, env.AGENTBRIDGE_WITHHELD]).toEqual([undefined, undefined]);
});

test("the profile's key does not go to a server that only the project names", async ({ box, team }) => {
  const { shop, seen } = twoProjects(box, team);
  box.write(
    shop.env.SHELL,
    readFileSync(shop.env.SHELL, "utf8").replace("export", "export ANTHROPIC_API_KEY=dummy"),
    0o755,
  );
  const own = { COPILOT_LOADER_PID: "1", ANTHROPIC_BASE_URL: "http://127.0.0.1:9" };
  await team.send("probe", [], { ...shop, env: { ...shop.env, ...own } });
  expect(await seen("agent")).not.toHaveProperty("ANTHROPIC_API_KEY");
});
