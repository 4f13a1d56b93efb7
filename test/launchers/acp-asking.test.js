// The launcher runs in this process, against the fake agent. The test is the person, and the board.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, vi } from "vitest";
import { acp } from "../../src/hosts/acp/launcher.ts";
import { test } from "../support/fixtures.js";
import { CHECKOUT } from "../support/scratch.js";

vi.stubGlobal("VERSION", "0.0.0");

const END = { result: { stopReason: "end_turn", usage: { inputTokens: 8, outputTokens: 2 } } };
const DONE = { update: { sessionUpdate: "agent_message_chunk", content: { type: "text", text: "Done" } } };
const CALL = { update: { sessionUpdate: "tool_call", toolCallId: "1", kind: "read" } };
const shell = (toolCallId, command, more) => ({ ask: { toolCallId, kind: "execute", rawInput: { command, ...more } } });
const hello = (more) => [{ result: { protocolVersion: 1, agentCapabilities: {}, ...more } }];

/** The person allows what has "good" in it. With `message`, that is told as soon as the launcher listens. */
async function launch(box, script, { level = "edit", message } = {}) {
  const all = { initialize: hello(), "session/new": [{ result: { sessionId: "s1" } }], ...script };
  const env = { SCRIPT: box.write("script.json", JSON.stringify(all)) };
  const seen = { events: [], asked: [], sent: [] };
  const request = { prompt: "Hi", level, cwd: box.project, images: [], args: [], servers: {}, commands: ["npm test"] };
  await acp.launch(request, {
    signal: new AbortController().signal,
    emit: (event) => seen.events.push(event),
    async askPermission(asked) {
      seen.asked.push(asked);
      return asked.subject.includes("good") ? { isAllowed: true } : { isAllowed: false, message: "Use the copy." };
    },
    listen: (tell) => Object.assign(seen, { tell, told: message && tell(message) }),
    start({ onMessage }) {
      const child = spawn(process.execPath, [join(CHECKOUT, "test", "launchers", "fake-acp.cjs")], { env });
      createInterface({ input: child.stdout }).on("line", (line) => onMessage(JSON.parse(line)));
      const send = (message) => {
        seen.sent.push(message);
        child.stdin.write(`${JSON.stringify(message)}\n`);
      };
      return { send, dismiss: () => child.stdin.end(), ended: once(child, "close") };
    },
  });
  const answers = seen.sent.filter(({ result }) => result).map(({ id, result }) => [id, result.outcome.optionId]);
  const texts = seen.sent.flatMap(({ method, params }) => (params?.prompt ? `${method} ${params.prompt[0].text}` : []));
  return { ...seen, answers: Object.fromEntries(answers), texts };
}

test("what lies beyond edit is put to the person exactly, allowed once, and never noted twice", async ({ box }) => {
  symlinkSync(box.home, join(box.project, "door"));
  const steps = [
    shell("listed", "npm test"),
    shell("good", "make good > a", { cwd: "src" }),
    shell("bad", "make clean"),
    { ask: { toolCallId: "link", kind: "edit", locations: [{ path: "door/good.txt" }] } },
    { ask: { toolCallId: "mail", kind: "other", title: "mail_send", rawInput: { to: "Bob" } } },
    { ask: { toolCallId: "untold", kind: "execute", title: "A good command" } },
    { ask: { toolCallId: "mode", kind: "switch_mode", rawInput: { mode: "good" } } },
  ];
  const script = { "session/prompt": [...steps, DONE, END] };
  const { asked, answers, events } = await launch(box, script);
  expect(asked).toMatchObject([
    { kind: "command", subject: "make good > a", cwd: join(box.project, "src") },
    { kind: "command", subject: "make clean", cwd: box.project },
    { kind: "path", subject: join(box.home, "good.txt") },
    { kind: "other", tool: "mail_send", subject: '{"to":"Bob"}' },
  ]);
  const given = (option) => Object.keys(answers).filter((id) => answers[id] === option);
  expect(given("allow_once")).toEqual(["listed", "good", "link"]);
  expect(given("reject_once")).toEqual(["bad", "mail", "untold", "mode"]);
  expect(events.filter(({ type }) => type === "denied")).toMatchObject([
    { name: "A good command" },
    { name: "switch_mode" },
  ]);

  const reading = await launch(box, script, { level: "read-only" });
  expect([reading.asked, new Set(Object.values(reading.answers))]).toEqual([[], new Set(["reject_once"])]);
});

test("an agent that stops at a denial is told why and goes on, but not for ever", async ({ box }) => {
  const stopping = { "session/prompt": [shell("bad", "make clean"), END] };
  const { texts, events } = await launch(box, { ...stopping, "session/prompt 2": [DONE, END] });
  expect(texts).toEqual(["session/prompt Hi", "session/prompt Your last call was denied. Use the copy."]);
  expect(events.slice(-3)).toMatchObject([
    { text: "Done" },
    { usage: { inputTokens: 16, outputTokens: 4 } },
    { type: "answer" },
  ]);
  expect((await launch(box, stopping)).texts).toHaveLength(11);
});

const STEERS = hello({ _meta: { steering: { supported: true } } });
const JOINS = hello({ agentInfo: { name: "OpenCode" } });

test.for([
  ["steers", STEERS, "_session/steering", { result: { outcome: "injected" } }, true],
  ["has just ended", STEERS, "_session/steering", { result: { outcome: "promptRequired" } }, false],
  ["fails", STEERS, "_session/steering", { error: { code: -32600, message: "No turn" } }, false],
  ["never replies", STEERS, "_session/steering", DONE, false],
  ["joins prompts", JOINS, "session/prompt 2", END, true],
])("a message waits for a tool call of an agent that %s", async ([, initialize, name, reply, isTaken], { box }) => {
  const script = { initialize, "session/prompt": [CALL, { after: name }, DONE, END], [name]: [reply] };
  const { told, texts, events } = await launch(box, script, { message: "Hurry" });
  expect(await told).toBe(isTaken);
  expect(texts).toEqual(["session/prompt Hi", `${name.split(" ")[0]} Hurry`]);
  expect(events.at(-1)).toEqual({ type: "answer" });
});

test("the run lasts until a second prompt has ended, if the agent ends the first for it", async ({ box }) => {
  const script = { initialize: JOINS, "session/prompt": [CALL, END], "session/prompt 2": [DONE, END] };
  const { told, events } = await launch(box, script, { message: "Hurry" });
  expect([await told, events.map(({ type }) => type)]).toEqual([true, ["session", "tool", "text", "usage", "answer"]]);
});

test("a message starts no turn, and is not offered to an agent that would drop its work", async ({ box }) => {
  const script = { "session/prompt": [DONE, END] };
  const { told, tell, texts } = await launch(box, { ...script, initialize: JOINS }, { message: "Hurry" });
  expect([await told, await tell("Too late"), texts]).toEqual([false, false, ["session/prompt Hi"]]);
  const gemini = await launch(box, { ...script, initialize: hello({ agentInfo: { name: "gemini-cli" } }) });
  expect(gemini.tell).toBeUndefined();
});
