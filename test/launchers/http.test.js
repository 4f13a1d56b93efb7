import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { test } from "../support/fixtures.js";

const KEY = "quince-and-medlar-4711";
const frame = (event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`;
const delta = (fields, finish_reason) => ({ model: "small-2", choices: [{ delta: fields, finish_reason }] });
const stream =
  (...events) =>
  (response) =>
    response.writeHead(200, { "content-type": "text/event-stream" }).end(events.map(frame).join(""));
const status = (code, body, headers) => (response) => response.writeHead(code, headers).end(body);
const HELLO = stream(delta({ content: "Hello" }, "stop"), "[DONE]");

/** A server that gives these replies in turn. It is the agent `local`, and also stands in for Ollama. */
async function serve(box, replies, settings) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    requests.push({ url, headers, body: await json(request) });
    replies[requests.length - 1](response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  Object.assign(box.env, { OLLAMA_HOST: host, MODEL_KEY: KEY });
  box.configure({
    agents: { local: { url: `http://${host}`, model: "small", keyVariable: "MODEL_KEY", ...settings } },
  });
  return { server, requests };
}

async function ask(box, agent = "local", env = {}) {
  return JSON.parse((await box.run(["ask", agent, "Hi", "--json"], { env })).stdout);
}

test("Ollama needs a model and no settings, and an answer ends at its last event", async ({ box }) => {
  const usage = { prompt_tokens: 9, completion_tokens: 4, prompt_tokens_details: { cached_tokens: 3 } };
  const events = [
    delta({ reasoning: "Hmm" }),
    "no JSON",
    "null",
    delta({ content: "Grüße" }, "stop"),
    { usage },
    "[DONE]",
  ];
  // One byte at a time, which splits characters. The connection stays open.
  const trickle = (response) => {
    for (const byte of Buffer.from(`: ping\r\n\r\n${events.map(frame).join("")}`)) response.write(Buffer.of(byte));
  };
  const { requests } = await serve(box, [trickle]);
  expect((await ask(box, "ollama")).error).toMatchObject({ code: "BAD_OPTION" });
  expect(await ask(box, "ollama:small:8b")).toMatchObject({
    text: "Grüße",
    model: "small-2",
    usage: { inputTokens: 9, outputTokens: 4, cachedTokens: 3 },
  });
  expect(requests).toMatchObject([{ url: "/v1/chat/completions", body: { model: "small:8b" } }]);
  expect(requests[0].headers).not.toHaveProperty("authorization");
});

test("an Anthropic-style server with a small model gets a lower limit, and its cache counts as input", async ({
  box,
}) => {
  const usage = { input_tokens: 2, cache_read_input_tokens: 30, cache_creation_input_tokens: 8, output_tokens: 1 };
  const replies = [
    status(400, '{"error":{"message":"max_tokens: 32000 > 8192"}}'),
    stream(
      { type: "message_start", message: { usage } },
      { type: "content_block_delta", delta: { thinking: "Hmm" } },
      { type: "content_block_delta", delta: { text: "Hello" } },
      { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 6 } },
      { type: "message_stop" },
    ),
    stream({ type: "error", error: { type: "rate_limit_error", message: "Slow down" } }),
  ];
  const { requests } = await serve(box, replies, { api: "anthropic" });
  expect(await ask(box)).toMatchObject({
    text: "Hello",
    usage: { inputTokens: 40, cachedTokens: 30, outputTokens: 6 },
  });
  expect(requests.map(({ body }) => body.max_tokens)).toEqual([32_000, 4096]);
  expect((await ask(box)).error.code).toBe("RATE_LIMITED");
});

test("a continued chat is sent as it first was, with its files, pictures and system prompt", async ({ box }) => {
  const { requests } = await serve(box, [HELLO, HELLO]);
  const files = [box.write("build.log", "Error 7"), box.write("shot.png", "PNG")].flatMap((file) => ["--attach", file]);
  const { runId } = await box.json(["ask", "local", "Why?", "--system-prompt", "Be brief", ...files]);
  await box.json(["runs", "continue", runId, "And now?"]);
  const [first, second] = requests.map(({ body }) => body.messages);
  expect(JSON.stringify(first)).toMatch(/Be brief.*image_url.*Error 7/);
  expect(second).toEqual([...first, { role: "assistant", content: "Hello" }, { role: "user", content: "And now?" }]);
  await box.json("runs purge --days 0");
  expect((await box.run(["runs", "continue", runId, "Still?"])).stderr).toContain("its attachments have gone");
});

test("a server that refuses to count tokens is asked again without that", async ({ box }) => {
  const { requests } = await serve(box, [status(422, '{"detail":"stream_options is not permitted"}'), HELLO]);
  expect(await ask(box)).toMatchObject({ ok: true, text: "Hello" });
  expect(requests.map(({ body }) => "stream_options" in body)).toEqual([true, false]);
});

function* endless(start) {
  yield start;
  for (;;) yield "x".repeat(65_536);
}

const half = frame(delta({ content: "Hel" }));

test.for([
  [
    "a 429",
    status(429, "Slow down", { "retry-after": "7" }),
    "Slow down",
    { code: "RATE_LIMITED", retryAfterMs: 7000 },
  ],
  [
    "a 401 that repeats the key",
    status(401, `Bad key ${KEY}`),
    "Check the key in MODEL_KEY",
    { code: "NOT_LOGGED_IN" },
  ],
  ["an unknown model", status(404, '{"error":"no model small"}'), '404: "no model small". Check the model'],
  ["a redirect", status(307, "", { location: "/elsewhere" }), 'redirects to "/elsewhere"'],
  ["a web page", status(200, "<html>Welcome</html>"), 'no event stream, but "<html>Welcome'],
  [
    "an error in the stream",
    stream(delta({ content: "Hel" }), { error: { message: "No memory" } }, "[DONE]"),
    "No memory",
  ],
  ["a stream that ends early", status(200, half), "ended before the answer did"],
  ["a broken connection", (response) => response.write(half, () => response.destroy()), "ended before the answer did"],
  ["an answer cut at the token limit", stream(delta({ content: "Hel" }, "length"), "[DONE]"), "in full (length)"],
  ["an endless line", (response) => Readable.from(endless("data: ")).pipe(response), "limit of 4 MiB"],
  ["an endless error", (response) => Readable.from(endless("Oh")).pipe(response.writeHead(500)), '500: "Ohxx'],
])("a run fails at %s", async ([, reply, words, error = { code: "AGENT_FAILED" }], { box }) => {
  const { requests } = await serve(box, [reply, HELLO]);
  const result = await ask(box);
  expect(result).toMatchObject({ ok: false, error });
  expect(result.error.message).toContain(words);
  expect(requests).toHaveLength(1);
  expect(JSON.stringify(result) + box.read("activity.jsonl")).not.toContain(KEY);
});

test("a key that is missing or broken sends nothing, and a server that is down is named", async ({ box }) => {
  const { server, requests } = await serve(box, []);
  for (const MODEL_KEY of [undefined, "two\nlines"]) {
    const { error } = await ask(box, "local", { MODEL_KEY });
    expect(error).toMatchObject({ code: "NOT_LOGGED_IN", message: expect.stringContaining("MODEL_KEY") });
  }
  expect(requests).toEqual([]);
  await once(server.close(), "close");
  const { error } = await ask(box);
  expect(error.code).toBe("AGENT_FAILED");
  expect(error.message).toMatch(/127\.0\.0\.1:\d+\/v1 did not answer .*ECONNREFUSED/);
});
