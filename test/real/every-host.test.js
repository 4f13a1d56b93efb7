import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect } from "vitest";
import { isBrief } from "./brief.js";
import { taskIn, test } from "./fixtures.js";
import { HOSTS } from "./hosts/pinned.js";
import { install } from "./install/programs.js";

/** In a brief run every host is set up, but the others' one hand-off is that of their contract. */
const NAMES = isBrief ? ["claude", "codex"] : Object.keys(HOSTS);

test("after one install command every host hears of a task and finishes it, and uninstall leaves no trace", async ({
  box,
  rig,
}) => {
  const before = settingsIn(box.home);
  await install(box);
  const created = Object.keys(settingsIn(box.home)).filter((file) => !(file in before));
  await HOSTS.codex.afterSetup(box);

  for (const name of NAMES) {
    // The host is closed, and a headless run must not take the task from it.
    await box.json(["send", "--to", name, "--subject", `Count the tests, ${name}`, "--no-wake"]);
    const turn = await rig.start(name, "Hello.");
    expect(turn.transcript, name).toContain("You share a task board");
    expect(turn.heard, name).toContain(`Count the tests, ${name}`);
    const id = taskIn(turn.heard.slice(turn.heard.indexOf("agentbridge has 1 item")));
    // One step through the shell and one through MCP, so that both need what setup allowed.
    const claimed = await (name === "reasonix"
      ? turn.mcp("bridge_claim", { task_id: id })
      : turn.shell(`agentbridge claim ${id}`));
    expect(claimed, name).toContain(`Claimed task ${id}`);
    await (name === "codex"
      ? turn.shell(`agentbridge done ${id} --result "There are 42"`)
      : turn.mcp("bridge_done", { task_id: id, result: "There are 42" }));
    await turn.end();
    expect(await box.json(["show", id]), name).toMatchObject({ status: "completed", result: "There are 42" });
  }
  expect(rig.events("task.changed").map(({ actor }) => actor.name)).toEqual(NAMES.flatMap((name) => [name, name]));
  expect(rig.events("run.started")).toEqual([]);

  await box.json("uninstall");
  const after = settingsIn(box.home);
  // The user's own approval of the hooks.
  after[".codex/config.toml"] = after[".codex/config.toml"].replace(/\n\[hooks\.state\..*\n.*\n/g, "");
  // Cline notes there when it last used its provider.
  delete before[".cline/data/settings/providers.json"];
  expect(after).toMatchObject(before);
  // Claude Code has since stored its own state in this one.
  expect(created.filter((file) => existsSync(join(box.home, file)))).toEqual([".claude.json"]);
  expect(JSON.parse(after[".claude.json"]).mcpServers ?? {}).toEqual({});
});

/** The text of each file, but for the installed program and the board. */
function settingsIn(home) {
  const files = readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(home, join(parentPath, name)))
    .filter((file) => !/^\.(local|agentbridge)\//.test(file));
  return Object.fromEntries(files.map((file) => [file, readFileSync(join(home, file), "utf8")]));
}
