// The agents that are talked to, and not only read. No process is started, and no connection made.
import fc from "fast-check";
import { expect, vi } from "vitest";
import { acp } from "../../src/hosts/acp/launcher.ts";
import { codexAppServer } from "../../src/hosts/codex/app-server.ts";
import { readAnswer } from "../../src/hosts/http/answer.ts";
import { anthropic } from "../../src/hosts/http/anthropic.ts";
import { openai } from "../../src/hosts/http/openai.ts";
import { test } from "../support/fixtures.js";
import { ACP, ANTHROPIC, CODEX, OPENAI } from "./conversations.js";
import { cuts, expectSoundEvents, forAll, garbled, mutated } from "./support.js";

vi.stubGlobal("VERSION", "0.0.0");

/**
 * The agent answers each request with the script's messages for that method, and exits once nothing more is asked.
 * A message with no method gets the request's id. What a reader throws is not swallowed, as it would be in a run.
 */
async function converse(launcher, script, box, wishes) {
  const events = [];
  const sent = [];
  const start = ({ onMessage }) => {
    const play = async () => {
      for (let next = 0; ; next++) {
        if (next === sent.length) await new Promise(setImmediate);
        if (next === sent.length) return { code: 0, tail: "" };
        const { id, method } = sent[next];
        for (const message of [script[method]].flat().filter((one) => typeof one === "object" && one !== null)) {
          onMessage({ jsonrpc: "2.0", ...(!("method" in message) && { id }), ...message });
          await new Promise(setImmediate);
        }
      }
    };
    return { send: (message) => sent.push(message), dismiss() {}, ended: play() };
  };
  const request = {
    ...{ runId: "r1", prompt: "Hi", level: "edit", cwd: box.project, env: box.env },
    ...{ repositorySettings: [], unapproved: [] },
    ...{
      images: [],
      history: [],
      identity: {},
      args: [],
      servers: {},
      commands: ["npm test"],
      secretFiles: [],
      ...wishes,
    },
  };
  await launcher.launch(request, {
    signal: new AbortController().signal,
    emit: (event) => events.push(event),
    askPermission: async () => ({ isAllowed: false, message: "No." }),
    listen() {},
    start,
  });
  return { events, sent };
}

test("an ACP agent's messages with parts missing or of other types end its turn in good order", async ({ box }) => {
  const talk = (script, level) => converse(acp, script, box, { level, model: "large" });
  expect((await talk(ACP, "edit")).events.at(-1)).toEqual({ type: "answer" });
  await forAll(50, [mutated([ACP]), fc.constantFrom("edit", "read-only")], async (script, level) => {
    const { events, sent } = await talk(script, level);
    expectSoundEvents(events);
    // That is how the SDK answers when our own handler has thrown.
    expect(sent.filter(({ error }) => error?.code === -32603)).toEqual([]);
  });
});

test("Codex's app-server's messages with parts missing or of other types do the same", async ({ box }) => {
  const talk = (script) => converse(codexAppServer, script, box);
  expect((await talk(CODEX)).events.at(-1)).toEqual({ type: "answer", text: "Hello" });
  await forAll(120, [mutated([CODEX])], async (script) => expectSoundEvents((await talk(script)).events));
});

async function eventsIn(chunks, api) {
  const events = [];
  const outcome = await readAnswer(chunks, api, { emit: (event) => events.push(event), log() {} });
  return [...events, outcome];
}

const asStream = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
const PIECES = ["data:", "event: error\n", "[DONE]", "\n", "\r", "\n\n", ":", '"', "{", "}", "null", '{"error":1}'];

test.for([
  ["OpenAI", openai, OPENAI],
  ["Anthropic", anthropic, ANTHROPIC],
])("a damaged stream in the style of %s ends in an answer or an error, however it is cut", async ([, api, samples]) => {
  const endings = await Promise.all(samples.map(async (sample) => (await eventsIn([asStream(sample)], api)).at(-1)));
  expect(endings).toMatchObject([{ type: "answer" }, { code: "RATE_LIMITED" }]);
  const damaged = fc.oneof(mutated(samples).map(asStream), garbled(samples.map(asStream), PIECES));
  await forAll(150, [damaged, cuts], async (stream, cut) => {
    const events = await eventsIn([stream], api);
    expectSoundEvents(events);
    expect(["answer", "error"]).toContain(events.at(-1).type);
    // The reader's own failure would be passed off as a broken connection, with its cause in brackets.
    expect(events.at(-1).message ?? "").not.toContain("before the answer did (");
    expect(await eventsIn(cut(stream), api)).toEqual(events);
  });
});
