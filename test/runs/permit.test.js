import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { FINISH, test } from "../support/team.js";

/** Writes task 2 straight into the journal, and lets a hook find it. */
async function sendByHand({ box, team }, details) {
  await box.json("send --subject First");
  const task = { task: "2", subject: "S", body: "", to: "codex", project: "shop", priority: "normal", wake: true };
  team.writeByHand([{ type: "task.sent", permissions: "edit", ...task, ...details }]);
  await box.hook("claude", "PostToolUse", "s1");
  await team.settled();
  return team.task("2");
}

const levelsOf = (team) => team.launches.map(({ env }) => env.AGENTBRIDGE_PERMISSIONS);

test("a send above the ceiling exits with 5 and stores nothing", async ({ box }) => {
  const { code, stderr } = await box.run("send --to codex --subject Cart --permissions full");
  expect(code).toBe(5);
  expect(stderr).toContain("above the ceiling, which is edit");
  expect((await box.json("board")).total).toBe(0);
});

test("a lower ceiling lowers the default level, and send prints it", async ({ box, team }) => {
  team.configure({ ceiling: "read-only" });
  team.host("codex", [FINISH]);
  expect((await box.run("send --to codex --subject Cart")).stdout).toContain("read-only");
  await team.settled();
  expect(levelsOf(team)).toEqual(["read-only"]);
});

test("a journal written by hand gets past no ceiling, and chooses no command", async ({ box, team }) => {
  team.host("codex", [FINISH]);
  const wishes = { command: "/bin/false", args: ["--planted"], env: { PLANTED: "1" }, model: "planted" };
  await sendByHand({ box, team }, { permissions: "full", conversation: "--planted", ...wishes });
  expect(levelsOf(team)).toEqual(["edit"]);
  const [{ args, env, messages }] = team.launches;
  expect(JSON.stringify(messages)).toContain('"extends":":workspace"');
  expect(JSON.stringify([args, env, messages])).not.toMatch(/planted/i);
});

test("a name in the journal is never run as a program", async ({ box, team }) => {
  team.host("other-program", [FINISH]);
  const task = await sendByHand({ box, team }, { to: "other-program" });
  expect(task.delivery.waiting[0].reason).toBe("no command for other-program is set in config.json");
});

test("settings in the data folder or the repository define nothing", async ({ box, team }) => {
  const settings = JSON.stringify({ ceiling: "full", agents: { codex: { command: process.execPath } } });
  for (const folder of [box.data, box.project, join(box.project, ".agentbridge")]) {
    box.write(join(folder, "config.json"), settings);
  }
  box.write("shop/codex", "#!/bin/sh\n", 0o755);
  await team.send("codex", [], { env: { PATH: `.::${box.bin}` } });
  await team.settled();
  expect((await team.task()).delivery.waiting[0].reason).toBe("the program codex was not found");
});

test("wiping the data folder does not reset the hourly cap", async ({ box, team }) => {
  team.configure({ wake: { launchesPerHour: 1 } });
  team.host("codex", [FINISH]);
  await team.send("codex");
  await team.settled();
  rmSync(box.data, { recursive: true });
  const task = await sendByHand({ box, team }, {});
  expect(task.delivery.waiting[0].reason).toContain("wake.launchesPerHour");
  expect(team.launches).toHaveLength(1);
});

test.for([
  ["another repository", (box) => box.repository("private")],
  ["a path that climbs out of a known folder", (box) => `${box.project}/../bin`],
  ["a symlink in a known folder", (box) => linkTo(box.folder("private"), join(box.project, "link"))],
  ["a symlink in a workspace", (box) => linkTo(box.folder("private"), join(box.folder("home/code"), "link"))],
  ["a host's settings inside a workspace", (box) => box.folder("home/.claude/hooks")],
  ["the launch count inside a workspace", (box) => box.folder("home/.config/agentbridge/launches")],
])("a journal written by hand starts no run in %s", async ([, folder], { box, team }) => {
  team.configure({ workspaces: ["~"], wake: { launchesPerItem: 1 } });
  team.host("codex", [FINISH]);
  const task = await sendByHand({ box, team }, { workTree: folder(box) });
  expect(team.launches).toEqual([]);
  expect(task.delivery.waiting[0].reason).toContain("is not a known folder");
});

function linkTo(target, link) {
  symlinkSync(target, link);
  return link;
}

test("a task with a folder but no project launches nothing", async ({ box, team }) => {
  team.configure({ wake: { launchesPerHour: 2 } });
  team.host("codex", [FINISH]);
  const task = await sendByHand({ box, team }, { project: null, workTree: box.project });
  expect(team.launches).toEqual([]);
  expect(task.delivery.status).toBe("unavailable");
});

test("a folder under a workspace is known without a visit", async ({ box, team }) => {
  team.configure({ workspaces: ["~/code"] });
  team.host("codex", [FINISH]);
  const blog = box.repository("home/code/blog");
  await team.send("codex", [], { cwd: blog, env: { CODEX_SANDBOX: "seatbelt" } });
  await box.hook("claude", "PostToolUse", "s1");
  await team.settled();
  expect(team.launches).toMatchObject([{ cwd: blog }]);
});

test.for(["home", "home/.config", "home/.codex"])("only a read-only run starts in %s", async (name, { box, team }) => {
  team.host("codex", [FINISH]);
  const cwd = box.repository(name);
  expect((await box.run("send --to codex --subject Edit", { cwd })).stdout).toContain("holds user-level settings");
  await team.settled();
  await team.send("codex", ["--permissions", "read-only"], { cwd });
  await team.settled();
  expect(levelsOf(team)).toEqual(["read-only"]);
});

test("a child run never exceeds its parent", async ({ team }) => {
  team.host("claude", [
    ["send --to codex --subject Up --permissions edit", "send --to codex --subject Same", "claim 1", "done"],
  ]);
  team.host("codex", [FINISH]);
  await team.send("claude", ["--permissions", "read-only"]);
  await team.settled();
  expect(team.commands[0]).toMatchObject({ code: 5, stderr: expect.stringContaining("above this run's own") });
  expect(levelsOf(team)).toEqual(["read-only", "read-only"]);
});

test("a review runs read-only", async ({ team }) => {
  team.host("codex", [FINISH]);
  team.host("claude", [["review 1 --verdict approve"]]);
  await team.send("codex", ["--reviewer", "claude"]);
  await team.settled();
  expect(levelsOf(team)).toEqual(["edit", "read-only"]);
  expect((await team.task()).status).toBe("completed");
});

test("a configured command runs read-only only if it is declared to", async ({ team }) => {
  team.agent("undeclared", [FINISH]);
  team.agent("reader", [FINISH], { permissions: ["read-only"] });
  for (const name of ["undeclared", "reader"]) await team.send(name, ["--permissions", "read-only"]);
  await team.settled();
  expect(team.launches).toMatchObject([{ name: "reader" }]);
  expect((await team.task()).delivery.waiting[0].reason).toContain("not declared to run at the read-only level");
});
