// What hosts run must outlast a version manager that removes Node, or the package with it.
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { Team } from "../support/fakes.js";
import { test as base } from "./machine.js";

const test = base.extend({
  /** Claude Code is wired by a copy of the package, and a task waits for it. */
  wired: async ({ box, home }, use) => {
    const program = box.copyOfPackage("nvm");
    await box.spawn(process.execPath, [program, "setup", "--agent", "claude"]).ended;
    await box.json("send --to claude --subject Cart --no-wake");
    const script = (name) => home.path(`.config/agentbridge/bin/${name}`);
    const hook = async (moment, event, env) => {
      const input = JSON.stringify({ session_id: "s1", cwd: box.project, hook_event_name: event });
      return box.spawn(script("hook"), ["claude", moment], { input, env }).ended;
    };
    await use({
      hook,
      program: (...args) => box.spawn(script("agentbridge"), args).ended,
      folder: dirname(script("hook")),
      removePackage: () => rmSync(join(box.root, "nvm"), { recursive: true }),
      removeNode() {
        const text = readFileSync(script("agentbridge"), "utf8");
        writeFileSync(script("agentbridge"), text.replace(/^node=.*/m, "node=/removed/bin/node"));
      },
    });
  },
});

test.for(["removePackage", "removeNode"])("after %s, what is on PATH stands in", async (remove, { wired }) => {
  wired[remove]();
  expect(await wired.hook("start", "SessionStart")).toMatchObject({ code: 0, stdout: expect.stringContaining("Cart") });
  expect(await wired.program("whoami")).toMatchObject({ code: 0, stderr: "" });
});

test("the recorded Node runs the program on PATH, if the host's PATH has no Node", async ({ box, wired }) => {
  wired.removePackage();
  rmSync(join(box.bin, "node"));
  expect((await wired.hook("start", "SessionStart")).stdout).toContain("Cart");
});

const LOSSES = {
  "the package": (box, wired) => {
    wired.removePackage();
    rmSync(join(box.bin, "agentbridge"));
  },
  Node: (box, wired) => {
    wired.removeNode();
    rmSync(join(box.bin, "node"));
  },
  "a Node that can run it": (box, wired) => {
    LOSSES.Node(box, wired);
    const old = box.write("old.cjs", "delete process.getBuiltinModule;");
    box.write(join(box.bin, "node"), `#!/bin/sh\nexec '${process.execPath}' --require '${old}' "$@"\n`, 0o755);
  },
};

test.for(Object.keys(LOSSES))("without %s, only a session's start says so", async (loss, { box, wired }) => {
  LOSSES[loss](box, wired);
  const start = await wired.hook("start", "SessionStart");
  expect([start.code, JSON.parse(start.stdout)]).toEqual([
    0,
    { systemMessage: expect.stringContaining("agentbridge setup --repair") },
  ]);
  for (const call of [
    ["start", "CwdChanged"],
    ["prompt", "UserPromptSubmit"],
    ["wake", "FileChanged"],
  ])
    expect(await wired.hook(...call)).toMatchObject({ code: 0, stdout: "" });
  expect((await wired.program("mcp")).stderr).toMatch(/^agentbridge cannot [^\n]*\n$/);
});

test("a process whose Node has been removed under it starts its courier with the one on PATH", async ({ box }) => {
  const team = new Team(box);
  team.agent("worker", [["claim", "done --result Fixed"]]);
  // Only in the sender: the courier and the agent have their own Node.
  const removed = box.write("removed.cjs", 'process.execPath = "/removed/bin/node";');
  const send = ["--require", removed, box.program, "send", "--to", "worker", "--subject", "Cart"];
  await box.spawn(process.execPath, send).ended;
  await team.settled();
  expect(await team.task()).toMatchObject({ status: "completed" });
});

test("neither the script itself nor a repository's program stands in", async ({ box, wired }) => {
  LOSSES["the package"](box, wired);
  mkdirSync(join(box.project, "bin"));
  symlinkSync(box.program, join(box.project, "bin", "agentbridge"));
  for (const folder of [wired.folder, "bin"]) {
    const { stdout } = await wired.hook("start", "SessionStart", { PATH: `${folder}:${box.bin}` });
    expect(JSON.parse(stdout)).toEqual({ systemMessage: expect.any(String) });
  }
  // As the sh of macOS, bash makes the path of a program absolute.
  const args = ["--posix", join(wired.folder, "agentbridge"), "whoami"];
  expect((await box.spawn("/bin/bash", args, { env: { PATH: `bin:${box.bin}` } }).ended).code).toBe(127);
});
