import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";
import { CHECKOUT } from "../support/scratch.js";

const read = (path) => JSON.parse(readFileSync(join(CHECKOUT, path), "utf8"));
const { hooks } = read("plugin/hooks/hooks.json");

/** Runs the plugin's own hook line, as Claude Code would. */
function fire(box, event) {
  const input = JSON.stringify({ session_id: "session-1", cwd: box.project, hook_event_name: event });
  const env = { CLAUDE_PLUGIN_ROOT: join(CHECKOUT, "plugin") };
  return box.spawn("/bin/sh", ["-c", `/bin/${hooks[event][0].hooks[0].command}`], { input, env }).ended;
}

const QUIET = { code: 0, stdout: "", stderr: "" };

test("hosts see a new version of the plugin with each of the package", () => {
  expect(read("plugin/.claude-plugin/plugin.json").version).toBe(read("package.json").version);
});

test("its hooks are those that setup gives Claude Code, but for the one that older releases refuse", async ({
  box,
}) => {
  await box.json("setup --agent claude");
  const { Interrupt: _, ...wired } = JSON.parse(readFileSync(join(box.home, ".claude", "settings.json"), "utf8")).hooks;
  const withMomentOnly = (events) =>
    JSON.parse(JSON.stringify(events), (key, value) => (key === "command" ? value.split(" ").at(-1) : value));
  expect(withMomentOnly(hooks)).toEqual(withMomentOnly(wired));
});

test("without the program, only the start of a session says so", async ({ box }) => {
  rmSync(join(box.bin, "agentbridge"));
  for (const event of Object.keys(hooks)) {
    const stdout = event === "SessionStart" ? expect.stringMatching(/^{"systemMessage":".*not on PATH.*"}\n$/) : "";
    expect(await fire(box, event), event).toMatchObject({ ...QUIET, stdout });
  }
});

test.for(["npm", "another tool"])("installed by %s, the program wakes an idle session", async (installer, { box }) => {
  if (installer === "npm") symlinkSync(CHECKOUT, join(box.folder("lib/node_modules"), "agentbridge"));
  expect((await fire(box, "SessionStart")).stdout).toContain("watchPaths");
  await box.json("send --to claude --subject Rebase");
  expect(await fire(box, "FileChanged")).toMatchObject({ code: 2, stderr: expect.stringContaining("Rebase") });
});

test("with nothing new, the installed gate answers without Node", async ({ box }) => {
  symlinkSync(CHECKOUT, join(box.folder("lib/node_modules"), "agentbridge"));
  for (const event of ["SessionStart", "PostToolUse"]) await fire(box, event);
  rmSync(join(box.bin, "node"));
  expect(await fire(box, "PostToolUse")).toMatchObject(QUIET);
});

test("Cursor, running the plugin's hooks without a transcript, does not pass for Codex", async ({ box }) => {
  const call = { session_id: "s-1", cwd: box.project, transcript_path: null };
  const sessionsAfter = async (fields) => {
    await box.run("hook plugin start", { input: JSON.stringify({ ...call, ...fields }) });
    return (await box.json("agents")).agents.flatMap(({ sessions }) => sessions);
  };
  expect(await sessionsAfter({ hook_event_name: "sessionStart", cursor_version: "3.0.0" })).toEqual([]);
  expect(await sessionsAfter({ hook_event_name: "SessionStart" })).toMatchObject([{ host: "codex" }]);
});
