import { expect } from "vitest";
import { calling, failureOf, HELLO, startProxy, WEATHER } from "../proxy/support.js";
import { until } from "../support/scratch.js";
import { test } from "./fixtures.js";

const CALL = calling(["weather", { city: "Oslo" }]);

/** Starts the proxy. `play` answers the host's next request to its model, and gives that and the client's reply. */
async function start(box, rig) {
  const { waiting } = rig.model("claude");
  const play = async (call, text) => {
    const pending = Promise.resolve(call);
    const request = await Promise.race([until(() => waiting.shift()), pending]);
    request.answer({ text });
    return { reply: await pending, body: request.body, heard: request.messages.map(({ text }) => text).join("\n") };
  };
  return { ...(await startProxy(box)), play };
}

async function expectRateLimit(call, model) {
  model.answerAll({ status: 429, retryAfter: 20 });
  const { status, type, headers } = await failureOf(call({ maxRetries: 0 }));
  expect([status, type]).toEqual([429, "rate_limit_error"]);
  // Claude Code adds up to a quarter at random.
  expect(headers.get("retry-after")).toMatch(/^2[0-5]$/);
  expect(model.refusals).toBe(1);
}

test.concurrent("OpenAI's client has a chat, a stream, a tool call and a 429 with Claude Code", async ({
  box,
  rig,
  onTestFinished,
}) => {
  const { openai, server, play } = await start(box, rig);
  onTestFinished(() => server.stop());
  const { completions } = openai.chat;
  const request = {
    model: "claude/claude-sonnet-4-6",
    messages: [{ role: "system", content: "Speak like a keeper." }, ...HELLO],
  };

  const chat = await play(completions.create(request), "Ahoy.");
  expect(chat.reply).toMatchObject({ choices: [{ message: { content: "Ahoy." } }], usage: { total_tokens: 20 } });
  expect(chat.body.model).toBe("claude-sonnet-4-6");
  expect(JSON.stringify(chat.body.system)).toContain("Speak like a keeper.");

  request.tools = [
    { type: "function", function: { name: "weather", description: "Looks at the sky", parameters: WEATHER } },
  ];
  const asked = await play(completions.create(request), CALL);
  expect(JSON.stringify(asked.body.system)).toContain("Looks at the sky");
  const { message } = asked.reply.choices[0];
  expect(message.tool_calls).toMatchObject([{ function: { name: "weather", arguments: '{"city":"Oslo"}' } }]);

  request.messages.push(message, { role: "tool", tool_call_id: message.tool_calls[0].id, content: "Sleet" });
  const streamed = await play(completions.stream(request).finalContent(), "Take a coat.");
  expect(streamed).toMatchObject({ reply: "Take a coat.", heard: expect.stringContaining("Sleet") });

  await expectRateLimit((options) => completions.create({ ...request, stream: true }, options), rig.model("claude"));
});

test.concurrent("Claude Code itself is served by an agent that takes no effort", async ({
  box,
  rig,
  onTestFinished,
}) => {
  const script = box.write("parrot.cjs", 'require("node:fs").readFileSync(0); console.log("Ahoy from the parrot.")');
  box.configure({ agents: { parrot: { command: "node", args: [script], permissions: ["read-only"] } } });
  const { server } = await start(box, rig);
  onTestFinished(() => server.stop());
  const env = { ANTHROPIC_BASE_URL: server.url, ANTHROPIC_API_KEY: server.token };
  const { stdout } = await box.spawn("claude", ["-p", "--model", "parrot"], { input: "Hello", env }).ended;
  expect(stdout).toContain("Ahoy from the parrot.");
});

test.concurrent("Anthropic's client has a chat, a stream, a tool call and a 429 with Claude Code", async ({
  box,
  rig,
  onTestFinished,
}) => {
  const { anthropic, server, play } = await start(box, rig);
  onTestFinished(() => server.stop());
  const { messages } = anthropic;
  const request = { model: "claude", max_tokens: 1024, system: "Speak like a keeper.", messages: [...HELLO] };

  const chat = await play(messages.create(request), "Ahoy.");
  expect(chat.reply).toMatchObject({ content: [{ text: "Ahoy." }], usage: { input_tokens: 10, output_tokens: 10 } });
  expect(JSON.stringify(chat.body.system)).toContain("Speak like a keeper.");

  request.tools = [{ name: "weather", input_schema: WEATHER }];
  const { content } = (await play(messages.stream(request).finalMessage(), `I will look.\n${CALL}`)).reply;
  expect(content).toMatchObject([
    { text: "I will look." },
    { type: "tool_use", name: "weather", input: { city: "Oslo" } },
  ]);

  const result = { type: "tool_result", tool_use_id: content[1].id, content: "Sleet" };
  request.messages.push({ role: "assistant", content }, { role: "user", content: [result] });
  const streamed = await play(messages.stream(request).finalText(), "Take a coat.");
  expect(streamed).toMatchObject({ reply: "Take a coat.", heard: expect.stringContaining("Sleet") });

  await expectRateLimit((options) => messages.create(request, options), rig.model("claude"));
});
