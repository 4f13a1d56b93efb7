import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { withGit } from "../workflows/support.js";
import { taskIn, test } from "./fixtures.js";
import { HOSTS } from "./hosts/pinned.js";

test("Codex hits its usage limit after claiming a task, and Claude Code finishes it from the brief", async ({
  box,
  rig,
}) => {
  withGit(box);
  box.configure({ agents: { codex: { fallback: ["claude"] } } });
  await box.json(["send", "--as", "gemini", "--to", "codex", "--subject", "Add a retry", "--body", "Uploads fail"]);
  const codex = await rig.woken("codex");
  await codex.shell(`agentbridge claim ${taskIn(codex.heard)}`);
  await codex.use(HOSTS.codex.writeCall("retry.txt"));
  await codex.shell('agentbridge checkpoint --summary "The count is in" --next "Add the pause to it"');
  const resets_at = Math.floor(Date.now() / 1000) + 3 * 3600;
  codex.request.answer({ status: 429, error: { error: { type: "usage_limit_reached", resets_at } } });

  // All that it does comes from what it has been told.
  const claude = await rig.woken("claude");
  expect(claude.heard).toMatch(/codex has hit its rate limit.*usage limit.*Add the pause to it/s);
  const id = taskIn(claude.heard);
  const [, file] = /Files touched:\n.*?"(.+)"/.exec(claude.heard);
  expect(claude.heard).toContain(`"${file}" +1 -0`);
  await claude.shell(`agentbridge claim ${id}`);
  await claude.shell(`echo pause >> ${file}`);
  await claude.shell(`agentbridge done ${id} --result "It retries, with a pause"`);
  await claude.end();

  await box.json(`wait ${id}`);
  expect(readFileSync(join(box.project, "retry.txt"), "utf8")).toBe("6\npause\n");
  const { stdout } = await box.run("inbox --as gemini");
  expect(stdout).toContain('claude took it over and completed it: "It retries, with a pause"');
  const [{ coolUntil }] = rig.events("run.ended");
  expect(Math.abs(Date.parse(coolUntil) - resets_at * 1000)).toBeLessThan(120_000);
});

test("Codex logs in to an account by its own command, and each host keeps a run inside its account", async ({
  box,
  rig,
}) => {
  const { account } = await box.json("account add codex work -- --with-api-key", { input: "dummy-of-work" });
  const own = `model_provider = "scripted"
check_for_update_on_startup = false
analytics = { enabled = false }
features = { plugins = false, apps = false }
[model_providers.scripted]
name = "scripted"
requires_openai_auth = true
${/base_url = .*/.exec(readFileSync(join(box.home, ".codex", "config.toml"), "utf8"))}
`;
  box.write(join(account.folder, "config.toml"), own);
  const codex = await rig.ask("codex", ["codex", "Hello", "--account", "work"]);
  expect(codex.request.headers.authorization).toBe("Bearer dummy-of-work");
  expect(await codex.finish("Hi")).toMatchObject({ ok: true });
  expect([account.folder, join(box.home, ".codex")].map((home) => existsSync(join(home, "sessions")))).toEqual([
    true,
    false,
  ]);

  // The key that the usual account has from the environment does not follow it there.
  await box.json("account add claude empty");
  const { stdout } = await box.run("ask claude Hello --account empty --json");
  expect(JSON.parse(stdout).error.code).toBe("NOT_LOGGED_IN");
  expect(rig.model("claude").waiting).toEqual([]);
});
