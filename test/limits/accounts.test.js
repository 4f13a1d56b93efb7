import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { FINISH, test } from "../support/team.js";

const ANSWER = [{ replay: "claude-success" }];
const folderOf = (box, host, name) => join(box.config, "..", "accounts", host, name);
const refused = (code, words) => ({ code, stderr: expect.stringContaining(words) });

test("an account is a private folder, which the host's own command logs in", async ({ box }) => {
  const login = `const { CODEX_HOME, CODEX_API_KEY } = process.env;
    require("node:fs").writeFileSync(CODEX_HOME + "/auth.json", JSON.stringify([process.argv.slice(2), CODEX_API_KEY]));
    console.log("Logged in");
    process.exit(process.argv.includes("--wrong") ? 3 : 0);`;
  box.write(join(box.bin, "codex"), `#!/usr/bin/env node\n${login}`, 0o755);
  const folder = folderOf(box, "codex", "work");
  expect(await box.json("account add codex Work")).toMatchObject({ account: { folder }, isNew: true, loginRan: false });
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  expect(await box.run("account add codex work -- --wrong")).toMatchObject(refused(1, "ended with code 3"));
  const again = await box.json("account add codex work -- --device-auth", { env: { CODEX_API_KEY: "other" } });
  expect(again).toMatchObject({ isNew: false, loginRan: true });
  expect(JSON.parse(readFileSync(join(folder, "auth.json"), "utf8"))).toEqual([["login", "--device-auth"], null]);

  box.write(box.config, '{\n  // Mine\n  "ceiling": "edit"\n}\n');
  await box.json("account use codex work");
  expect(readFileSync(box.config, "utf8")).toContain("// Mine");
  expect((await box.json("account")).accounts).toMatchObject([
    { host: "codex", name: "default", folder: null, usedBy: [] },
    { host: "codex", name: "work", folder, variable: "CODEX_HOME", usedBy: ["codex"] },
  ]);
  expect(await box.run("account remove codex work")).toMatchObject(refused(4, "account use codex default"));
  await box.json("account use codex default");
  expect(await box.run("account remove codex work")).toMatchObject(refused(4, "--force"));
  await box.json("account remove codex work --force");
  expect(existsSync(folder)).toBe(false);
});

test("asks and wakes run under the account in use, --account picks another, and a session keeps its own", async ({
  box,
  team,
}) => {
  team.host("claude", [ANSWER, ANSWER, ANSWER, FINISH, ANSWER]);
  for (const name of ["work", "home"]) await box.json(`account add claude ${name}`);
  const [work, home] = ["work", "home"].map((name) => folderOf(box, "claude", name));
  const env = { ANTHROPIC_API_KEY: "inherited" };
  const { runId } = await box.json("ask claude Hello --account home", { env });
  expect(await box.json(`runs show ${runId}`)).toMatchObject({ account: "home" });
  await box.json("account use claude work");
  await box.json("ask claude Hello");
  await box.json(`runs continue ${runId} More`);
  await team.send("claude");
  await team.settled();
  await box.json("ask claude Hello --account default", { env: { ...env, CLAUDE_CONFIG_DIR: work } });
  expect(team.launches.map(({ env }) => [env.CLAUDE_CONFIG_DIR, env.ANTHROPIC_API_KEY])).toEqual([
    [home, undefined],
    [work, undefined],
    [home, undefined],
    [work, undefined],
    [undefined, "inherited"],
  ]);
});

test("an account's quota goes with it", async ({ box, team }) => {
  team.host("claude", [ANSWER]);
  await box.json("account add claude work");
  const report = (used_percentage, seconds, tokens) => {
    const five_hour = { used_percentage, resets_at: Math.floor(Date.now() / 1000) + seconds };
    const context_window = { context_window_size: 200_000, current_usage: { input_tokens: tokens } };
    const input = JSON.stringify({
      session_id: "window",
      cwd: box.project,
      rate_limits: { five_hour },
      context_window,
    });
    return box.run("statusline", { input, env: { CLAUDE_CONFIG_DIR: folderOf(box, "claude", "work") } });
  };
  const quota = async () => (await box.json("quota claude --account work")).quotas[0].remainingPercent;
  await report(90, 14_000, 1000);
  // After a login to another subscription.
  await report(5, 7190, 2000);
  expect(await quota()).toBe(95);
  expect((await box.run("quota claude --account work")).stdout).toMatch(/resets in 1h 5\dm/);
  await box.json("account remove claude work");
  await box.json("account add claude work");
  expect(await quota()).toBeNull();
});

test("no fallback goes to another account of the same host", async ({ box, team }) => {
  team.host("claude", [[{ replay: "claude-rate-limit" }, { exit: 1 }]]);
  await box.json("account add claude work");
  team.configure({ agents: { claude: { fallback: ["spare"] }, spare: { host: "claude", account: "work" } } });
  expect(await box.run("ask claude Hello --fallback spare")).toMatchObject(refused(2, "under another account"));
  await team.send("claude");
  await team.settled();
  expect(await team.task()).toMatchObject({ to: "claude", status: "pending" });

  await team.ask(["claude", "Hello", "--account", "work", "--fallback", "claude:haiku"]);
  const work = folderOf(box, "claude", "work");
  expect(team.launches.map(({ env }) => env.CLAUDE_CONFIG_DIR)).toEqual([undefined, work, work]);
});

test("what is no account is refused, as is an agent that would change them", async ({ box, team }) => {
  team.host("claude", [ANSWER]);
  team.program("script", "");
  for (const [command, code, words, env] of [
    ["account add claude ../up", 2, "cannot be an account's name"],
    ["account add claude default", 2, "cannot be an account's name"],
    ["account add claude", 2, "account add needs <name>"],
    ["account add script work", 2, "script has no accounts"],
    ["account add ollama work", 2, "ollama has no accounts"],
    ["account use claude ..", 3, "no account named"],
    ["account remove claude default", 2, "not ours to remove"],
    ["ask claude Hello --account ../..", 2, "no account named"],
    ["ask claude:opus@90 Hello", 2, "like codex@20:MODEL"],
    ["ask script Hello --account work", 2, "script has no accounts"],
    ["account add claude work", 4, "sandboxed", { CODEX_SANDBOX: "1" }],
    ["account use claude default", 5, "A run cannot", { AGENTBRIDGE_RUN_HOST: "command", AGENTBRIDGE_AGENT: "script" }],
  ]) {
    expect(await box.run(command, { env }), command).toMatchObject(refused(code, words));
  }
  expect(existsSync(folderOf(box, "", ""))).toBe(false);
  expect(team.launches).toEqual([]);
});
