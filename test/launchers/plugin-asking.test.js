// Both ends of the channel between a run's plugin and its supervisor, in this process.
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ask, passMessages } from "../../hooks/runs/channel.mjs";
import { refusalAfterAsking } from "../../hooks/runs/limits.mjs";
import { callOf, rulesOf, withoutQuestions } from "../../hooks/runs/opencode-rules.mjs";
import { withConsent } from "../../src/hosts/gemini/consent.ts";
import { isRefusal, withPlugin } from "../../src/hosts/launch/run-plugin.ts";
import { test } from "../support/fixtures.js";
import { until } from "../support/scratch.js";

const COMMANDS = ["npm test", "cat", "agentbridge done"];
const limitsIn = (cwd, level = "edit") => ({
  level,
  cwd,
  tools: ["write", "bash"],
  toolPrefixes: [],
  commands: COMMANDS,
});
const bash = (command) => ({ name: "bash", command });
const write = (path) => ({ name: "write", paths: [path] });

/** A person who allows what has "good" in it. */
function person(whileDeciding) {
  const context = {
    asked: [],
    async askPermission(request) {
      context.asked.push(request);
      await whileDeciding?.();
      return request.subject.includes("good") ? { isAllowed: true } : { isAllowed: false, message: "Use the copy." };
    },
    listen: (tell) => Object.assign(context, { tell }),
  };
  return context;
}

test("the person is asked for each call beyond edit, by its whole command or real path", async ({ box }) => {
  symlinkSync(box.folder("outside"), join(box.project, "door"));
  const context = person();
  await withPlugin({ level: "edit" }, context, async (channel) => {
    const refusal = (call) => refusalAfterAsking(call, limitsIn(box.project), channel);
    const good = [bash("npm test"), bash("make good | tail"), bash("make good | tail"), write("door/good")];
    for (const call of good) expect(await refusal(call)).toBeUndefined();
    const denial = await refusal(write("../bad"));
    expect([denial, isRefusal(denial)]).toEqual([expect.stringContaining("Use the copy."), false]);
    const unasked = [{ name: "good_tool" }, write("~/good"), write("door/../good"), bash("agentbridge done $good")];
    for (const call of unasked) expect(isRefusal(await refusal(call)), JSON.stringify(call)).toBe(true);
  });
  expect(context.asked).toMatchObject([
    { tool: "bash", kind: "command", subject: "make good | tail", cwd: box.project },
    { subject: "make good | tail" },
    { tool: "write", kind: "path", subject: join(box.folder("outside"), "good") },
    { subject: join(box.project, "..", "bad") },
  ]);
});

test("consent to a path does not hold once a link leads elsewhere", async ({ box }) => {
  const door = join(box.project, "door");
  symlinkSync(box.folder("outside"), door);
  const context = person(() => {
    rmSync(door);
    symlinkSync(box.home, door);
  });
  await withPlugin({ level: "edit" }, context, async (channel) => {
    expect(await refusalAfterAsking(write("door/good"), limitsIn(box.project), channel)).toContain("Denied");
  });
  expect(context.asked).toHaveLength(1);
});

test("the channel takes no answer, no stranger's question and none from below edit", async ({ box }) => {
  const request = { type: "permission", tool: "bash", kind: "command", subject: "make good" };
  let known;
  const forged = [{ isAllowed: true }, { type: "receipt", id: 0, isTaken: true, isAllowed: true }, null];
  const context = person(() => Promise.all(forged.map((message) => ask(known, message))));
  await withPlugin({ level: "edit" }, context, async (channel) => {
    known = channel;
    expect(await refusalAfterAsking(bash("make clean"), limitsIn(box.project), channel)).toContain("Denied");
    expect(await ask({ ...channel, key: "0".repeat(36) }, request)).toBeUndefined();
    expect(await ask(channel, { ...request, subject: "good".repeat(2 ** 20) })).toBeUndefined();
  });
  await withPlugin({ level: "read-only" }, context, async (channel) => {
    expect(await ask(channel, request)).toBeUndefined();
  });
  expect(context.asked).toMatchObject([{ subject: "make clean" }]);
});

test("a call is refused if the run ends while it waits", async ({ box }) => {
  const context = person(() => new Promise(() => {}));
  const refusals = [];
  await withPlugin({ level: "edit" }, context, async (channel) => {
    refusals.push(refusalAfterAsking(bash("make good"), limitsIn(box.project), channel));
    await until(() => context.asked.length > 0);
  });
  expect((await Promise.all(refusals)).map(isRefusal)).toEqual([true]);
});

test("a message counts as taken only once the host has it", async () => {
  const context = person();
  const told = [];
  const heard = [];
  await withPlugin({ level: "read-only" }, context, async (channel) => {
    const hear = () => passMessages(channel, async (text) => heard.push(text) > 0);
    told.push(context.tell("One"), context.tell("Two"));
    await hear();
    await hear();
    told.push(context.tell("Refused"));
    await passMessages(channel, () => Promise.reject(new Error("No")));
    told.push(context.tell("Fetched as the host dies"));
    await ask(channel, { type: "messages" });
    told.push(context.tell("Never fetched"));
  });
  expect(await Promise.all([...told, context.tell("Too late")])).toEqual([true, true, false, false, false, false]);
  expect(heard).toEqual(["One\n\nTwo"]);
});

test("OpenCode's plugin asks where the host would, and the host is left no question", ({ box }) => {
  const users = {
    bash: { "git push *": "deny" },
    edit: { "*.lock": "ask" },
    external_directory: { [join(box.home, "docs", "*")]: "allow", [join(box.home, "keys", "*")]: "deny" },
  };
  const settings = { permissions: Object.keys(users).concat("read"), limits: limitsIn(box.project), isKilo: true };
  const rules = rulesOf(users, settings);
  const verdict = ([tool, args]) => {
    const call = callOf(tool, args, { ...settings, rules, directory: box.project, worktree: "/" });
    return call.isForbidden ? "deny" : call.needsConsent ? "ask" : "allow";
  };
  const read = (...parts) => ["read", { filePath: join(...parts) }];
  const run = (command, workdir) => ["bash", { command, workdir }];
  symlinkSync(box.home, join(box.project, "door"));
  const expected = {
    allow: [read("a.js"), read(".env.example"), read(box.home, "docs", "a"), run("cat a"), run("npm test /a")],
    ask: [
      ...[
        read(".env"),
        read(box.home, "a"),
        read("door", "a"),
        ["grep", { path: ".." }],
        ["glob", { pattern: "/a/*" }],
      ],
      ...[run("cat '..'/a"), run("npm test", box.home), run("make"), ["write", { filePath: "yarn.lock" }]],
    ],
    deny: [read(box.home, "keys", "a"), run("git push"), ["write", { filePath: "sub/.kilo/a" }]],
  };
  for (const [action, calls] of Object.entries(expected))
    expect(
      calls.filter((call) => verdict(call) !== action),
      action,
    ).toEqual([]);

  expect(JSON.stringify(withoutQuestions(rules, { level: "edit" }))).not.toContain('"ask"');
  expect(Object.fromEntries(withoutQuestions(rules, { level: "read-only" }))).toMatchObject({
    read: { "*.env": "deny" },
    external_directory: { "*": "deny" },
  });
});

test("Gemini CLI's hook marks only a command that the person has allowed", async ({ box }) => {
  let channel;
  const file = (_, stub) => {
    ({ channel } = JSON.parse(/plugin\((.*), host\)/.exec(stub)[1]));
  };
  const context = Object.assign(person(), { file });
  await withConsent({ cwd: box.project, commands: COMMANDS }, context, async ({ mark }) => {
    const unasked = ["npm test", "npm test -t 'a; b' && cat a", "agentbridge done <<EOF"];
    for (const command of unasked) expect(await ask(channel, { command }), command).toEqual({});
    const bad = [{ command: "npm test; make" }, { command: "cat a > b" }, { command: "cat a", description: mark }];
    for (const input of bad) expect(await ask(channel, input)).toMatchObject({ decision: "deny" });
    expect((await ask(channel, { command: "make good", dir_path: "src" })).hookSpecificOutput.tool_input).toEqual({
      command: "make good",
      dir_path: `${join(box.project, "src")}/${mark}/..`,
    });
  });
  expect(context.asked.at(-1)).toMatchObject({ kind: "command", subject: "make good", cwd: join(box.project, "src") });
});

test("an edit of the checkout that a worktree is a copy of is refused without asking", async ({ box }) => {
  const limits = { ...limitsIn(box.folder("worktree")), original: box.project };
  const refusal = await refusalAfterAsking(write(join(box.project, "a.txt")), limits, undefined);
  expect(refusal).toContain("that file is in the person's checkout");
  expect(isRefusal(refusal)).toBe(true);
  expect(await refusalAfterAsking(write("a.txt"), limits, undefined)).toBeUndefined();
});
