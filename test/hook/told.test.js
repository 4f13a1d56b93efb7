import { join } from "node:path";
import { expect } from "vitest";
import { resume, withFaults } from "../support/faults.js";
import { test } from "../support/fixtures.js";
import { CHECKOUT, until } from "../support/scratch.js";

const SEND = "send --as gemini --to claude --subject Retry --no-wake";

function callOf(box, event) {
  return JSON.stringify({ session_id: "s1", cwd: box.project, hook_event_name: event });
}

async function attemptsOn(box, id) {
  return (await box.json(`show ${id} --as gemini`)).delivery.attempts;
}

test.for([
  ["PostToolUse", "stdout"],
  ["Stop", "stdout"],
  ["FileChanged", "stderr"],
])("news is told again if the host has closed the pipe of its %s hook", async ([event, pipe], { box }) => {
  await box.json(SEND);
  const hook = box.start("hook claude", { input: callOf(box, event) });
  hook[pipe].destroy();
  await hook.ended;
  expect(await attemptsOn(box, 1)).toEqual([]);
  expect((await box.hook("claude", "PostToolUse", "s1")).text).toContain("Retry");
  expect(await attemptsOn(box, 1)).toMatchObject([{ outcome: "plugin_delivered" }]);
});

test.for([
  ["appending", { call: "write", file: "activity.jsonl" }],
  ["syncing", { call: "fdatasync" }],
])("news is told again if its hook is killed while %s, as the host drops that output", async ([, step], { box }) => {
  await box.json(SEND);
  const env = withFaults({ ...step, signal: "SIGKILL" });
  const killed = await box.run("hook claude", { input: callOf(box, "PostToolUse"), env });
  expect(killed.signal).toBe("SIGKILL");
  expect((await box.hook("claude", "PostToolUse", "s1")).text).toContain("Retry");
  expect((await box.hook("claude", "PostToolUse", "s1")).stdout).toBe("");
});

test("parallel hooks of one session print the news once", async ({ box }) => {
  await box.json(SEND);
  const hooks = await Promise.all([1, 2, 3, 4].map(() => box.hook("claude", "PostToolUse", "s1")));
  expect(hooks.filter(({ text }) => text.includes("Retry"))).toHaveLength(1);
});

test("a hook with news syncs the journal once", async ({ box }) => {
  await box.json(SEND);
  const { text, stderr } = await box.hook("claude", "SessionStart", "s1", { env: withFaults({ call: "fdatasync" }) });
  expect(text).toContain("Retry");
  expect(stderr).toBe("[fault at fdatasync]\n");
});

/** Runs a hook, and `meanwhile` just before it takes the lock to record. Gives its text and the next hook's. */
async function aroundItsRecord(box, meanwhile) {
  const env = withFaults({ call: "open", file: "board.json.lock", signal: "SIGSTOP", times: 1 });
  const hook = box.start("hook claude", { input: callOf(box, "PostToolUse"), env });
  box.servers.push(hook);
  await until(() => hook.output.stderr.includes("[fault"));
  await box.json(meanwhile);
  return (await resume(hook)).stdout + (await box.hook("claude", "PostToolUse", "s1")).text;
}

test("what arrives between a hook's print and its record is still news", async ({ box }) => {
  await box.json(SEND);
  const told = await aroundItsRecord(box, "send --as gemini --to claude --subject Later --no-wake");
  expect(told.match(/Retry|Later/g)).toEqual(["Retry", "Later"]);
});

test("guidance that is withdrawn between a hook's print and its record is called back", async ({ box }) => {
  await box.json("guide --to claude --directive Delete");
  expect(await aroundItsRecord(box, "guide --withdraw 1")).toMatch(/Guidance 1 from human.*Guidance 1 was withdrawn/s);
});

test("news that cannot be recorded does not come at every tool call, but at the next prompt", async ({ box }) => {
  await box.json(SEND);
  const env = withFaults({ call: "write", file: "activity.jsonl", error: "ENOSPC" });
  await box.hook("claude", "PostToolUse", "s1", { env });
  for (const event of ["PostToolUse", "Stop"]) expect((await box.hook("claude", event, "s1", { env })).stdout).toBe("");
  expect((await box.hook("claude", "UserPromptSubmit", "s1")).text).toContain("Retry");
});

/** Takes OpenCode's plugin through two turns. A task arrives in the first, and the push at its stop goes wrong. */
const OPENCODE = `
  import { execFileSync } from "node:child_process";
  const { plugin } = await import(process.argv[1]);
  const hooks = new Proxy({}, { get: (_, moment) => ["agentbridge", "hook", "opencode", moment] });
  const promptAsync = async () => {
    if (process.argv[2] === "throws") throw new Error("gone");
    return process.argv[2] === "is refused" ? { error: { name: "NotFound" } } : {};
  };
  const client = { session: { get: async () => ({ data: {} }), promptAsync } };
  const host = await plugin({ hooks })({ client, directory: process.cwd() });
  const parts = [];
  const prompt = () => host["chat.message"]({ sessionID: "s1" }, { message: { sessionID: "s1" }, parts });
  await prompt();
  execFileSync("agentbridge", "send --to opencode --subject Retry --no-wake".split(" "));
  await host.event({ event: { type: "session.idle", properties: { sessionID: "s1" } } });
  await prompt();
  await prompt();
  console.log(parts.length);`;

test.for([
  ["throws", 1],
  ["is refused", 1],
  ["works", 0],
])("after a plugin's push that %s, the next prompts carry the news %i times", async ([how, times], { box }) => {
  const plugin = join(CHECKOUT, "hooks", "plugins", "opencode.mjs");
  const { stdout, stderr } = await box.spawn(process.execPath, ["--input-type=module", "-e", OPENCODE, plugin, how])
    .ended;
  expect({ stdout, stderr }).toEqual({ stdout: `${times}\n`, stderr: "" });
});
