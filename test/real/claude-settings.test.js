// What Claude Code has to keep doing for us, and settings of its own that change that.
import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import which from "which";
import { doctor, finding } from "../doctor/findings.js";
import { until } from "../support/scratch.js";
import { test } from "./fixtures.js";
import { changeSettings } from "./hosts/claude.js";
import { HOSTS, POWERSHELL_ENV, PWSH, programOf } from "./hosts/pinned.js";

const inPowerShell = (command, more) => ({ name: "PowerShell", input: { command, ...more } });

/** Returns the file that a hook of the person's makes as a session starts. */
function addHook(box) {
  const mark = join(box.home, "hooked");
  const SessionStart = [{ hooks: [{ type: "command", command: `touch ${mark}` }] }];
  changeSettings(box, (own) => ({ ...own, hooks: { SessionStart } }));
  return mark;
}

// Its documents say that `--bare` is to become the default of `-p`. Its launcher must then switch that off.
test("a run of Claude Code has the login and the hooks, also for a caller that has neither", async ({ box, rig }) => {
  delete box.env.ANTHROPIC_API_KEY;
  const claudeAiOauth = { accessToken: "dummy-login", expiresAt: Date.now() + 86_400_000, scopes: ["user:inference"] };
  box.write(join(box.home, ".claude", ".credentials.json"), JSON.stringify({ claudeAiOauth }), 0o600);
  const mark = addHook(box);

  box.configure({ agents: { claude: { args: ["--bare"] } } });
  const { stdout } = await box.run("ask claude Look --json");
  expect([JSON.parse(stdout).error.code, existsSync(mark)]).toEqual(["NOT_LOGGED_IN", false]);

  box.configure({});
  const turn = await rig.ask("claude", ["claude", "Look"], { env: { CLAUDE_CODE_SIMPLE: "1" } });
  await turn.finish("Done");
  expect([turn.request.headers.authorization, existsSync(mark)]).toEqual(["Bearer dummy-login", true]);
});

test("doctor learns from Claude Code that managed settings forbid our hooks", async ({ box, rig }) => {
  for (const name of Object.keys(HOSTS)) rmSync(join(box.bin, name));
  // It takes these as it would an administrator's file, which a test must not write.
  const script = `#!/bin/sh\nexec '${programOf("claude")}' "$@" --managed-settings '{"allowManagedHooksOnly":true}'\n`;
  box.write(join(box.bin, "claude"), script, 0o755);
  await box.json("setup --agent claude");
  const { of } = await doctor(box);
  expect(of("claude version")).toEqual([finding("ok", HOSTS.claude.version)]);
  expect(of("claude trust")).toEqual([finding("failure", "allowManagedHooksOnly")]);
  expect(rig.model("claude").waiting).toEqual([]);
});

test("Claude Code's PowerShell may use the board, and in a run asks before it leaves the sandbox", async ({
  box,
  rig,
}) => {
  symlinkSync(PWSH, join(box.bin, "pwsh"));
  changeSettings(box, (own) => ({
    ...own,
    env: { ...own.env, ...POWERSHELL_ENV, CLAUDE_CODE_USE_POWERSHELL_TOOL: "1" },
  }));
  await rig.wire("claude");
  const session = await rig.start("claude", "Look around");
  expect(await session.use(inPowerShell("agentbridge inbox"))).toContain("Nothing waits");
  await session.end();

  for (const name of ["bwrap", "socat"]) symlinkSync(which.sync(name), join(box.bin, name));
  box.configure({ allowedCommands: ["node"] });
  const escaped = join(box.home, "escaped");
  const script = `try { require("node:fs").writeFileSync("${escaped}", ""); } catch { console.log("Confined"); }`;
  const command = `node ${box.write("write.cjs", script)}`;
  const { taskId } = await box.json("dispatch claude Look --permissions edit --in-place");
  const run = await rig.woken("claude");
  expect(await run.use(inPowerShell(command))).toContain("Confined");
  const leaving = run.use(inPowerShell(command, { dangerouslyDisableSandbox: true }));
  await until(() => rig.events("run.asked").length > 0 || existsSync(escaped));
  expect((await box.json(["show", taskId])).request).toMatchObject({ kind: "command", subject: command });
  await box.json(["deny", taskId]);
  await leaving;
  await run.end();
});
