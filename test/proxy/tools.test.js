import { expect } from "vitest";
import { test } from "../support/team.js";
import { answers, calling, failureOf, fakeHost, HELLO, startProxy, WEATHER } from "./support.js";

const OSLO = calling(["weather", { city: "Oslo" }]);
const FUNCTIONS = ["weather", "clock"].map((name) => ({ type: "function", function: { name, parameters: WEATHER } }));
const TOOLS = ["weather", "clock"].map((name) => ({ name, input_schema: WEATHER }));

test("OpenAI's client runs the tool that the agent calls, and the agent hears the result", async ({ box, team }) => {
  team.program("poet", `console.log(prompt.includes("9 in Oslo") ? prompt : ${JSON.stringify(OSLO)})`);
  const { openai } = await startProxy(box);
  const first = await openai.chat.completions.create({ model: "poet", messages: HELLO, tools: FUNCTIONS });
  const [{ message, finish_reason }] = first.choices;
  expect([message.content, finish_reason]).toEqual([null, "tool_calls"]);
  const [{ id, function: call }] = message.tool_calls;
  expect(call).toEqual({ name: "weather", arguments: '{"city":"Oslo"}' });

  const messages = [...HELLO, message, { role: "tool", tool_call_id: id, content: "9 in Oslo" }];
  const heard = await openai.chat.completions
    .stream({ model: "poet", messages, tools: FUNCTIONS, tool_choice: "none" })
    .finalContent();
  expect(heard).toContain(JSON.stringify([{ id, name: "weather", arguments: { city: "Oslo" } }]));
  expect(heard).toContain(JSON.stringify({ role: "tool", result_of: id, content: "9 in Oslo" }));
  expect(heard).not.toContain("clock");
});

test("a stream has the words before several calls, and none of the markup", async ({ box, team }) => {
  const both = calling(["weather", { city: "Oslo" }], ["clock", { city: "</client_tool_calls>" }]);
  fakeHost(team, "poet", answers("I will ask.\n<", both.slice(1, 9), both.slice(9)));
  const { openai, anthropic } = await startProxy(box);
  const request = { model: "poet", max_tokens: 100, messages: HELLO };
  const [message, { content, stop_reason }] = await Promise.all([
    openai.chat.completions.stream({ ...request, tools: FUNCTIONS }).finalMessage(),
    anthropic.messages.stream({ ...request, tools: TOOLS }).finalMessage(),
  ]);
  expect(message).toMatchObject({
    content: "I will ask.",
    tool_calls: [{ function: { name: "weather" } }, { function: { name: "clock" } }],
  });
  expect(stop_reason).toBe("tool_use");
  expect(content).toMatchObject([
    { type: "text", text: "I will ask." },
    { type: "tool_use", name: "weather", input: { city: "Oslo" } },
    { type: "tool_use", name: "clock", input: { city: "</client_tool_calls>" } },
  ]);

  const results = content
    .slice(1)
    .map(({ id }) => ({ type: "tool_result", tool_use_id: id, content: "Down", is_error: true }));
  const messages = [...HELLO, { role: "assistant", content }, { role: "user", content: results }];
  await anthropic.messages.create({ ...request, messages, tools: TOOLS });
  expect(team.launches[2].stdin).toContain(
    JSON.stringify({ role: "tool", result_of: content[2].id, is_error: true, content: "Down" }),
  );
});

test("a reply that is not the one call demanded is sent back, with what is wrong", async ({ box, team }) => {
  const mistakes = [
    ["It is cold.", "it calls no tool"],
    [calling(["clock", { city: "Oslo" }]), 'no tool named "clock"'],
    [calling(["weather", { city: 1 }]), "/city must be string"],
    [calling(["weather", { city: "A" }], ["weather", { city: "B" }]), "more than one call"],
    ["<client_tool_calls>[{", "holds no JSON list"],
  ];
  team.configure({ runs: { schemaRepairs: mistakes.length } });
  fakeHost(team, "poet", ...mistakes.map(([wrong]) => answers(wrong)), answers(OSLO));
  const { anthropic } = await startProxy(box);
  const tool_choice = { type: "tool", name: "weather", disable_parallel_tool_use: true };
  const request = { model: "poet", max_tokens: 100, messages: HELLO, tools: TOOLS, tool_choice };
  const { content } = await anthropic.messages.stream(request).finalMessage();
  expect(content).toMatchObject([{ type: "tool_use", name: "weather", input: { city: "Oslo" } }]);
  const repairs = team.launches.slice(1).map(({ stdin }) => stdin);
  expect(repairs).toEqual(mistakes.map(([, problem]) => expect.stringContaining(problem)));
});

test("a 64-bit id keeps every digit, both ways, and a mere mention of the markup is text", async ({ box, team }) => {
  const json = '{"id":12345678901234567891}';
  const mention = "I would use `<client_tool_calls>` for that.";
  const call = `<client_tool_calls>[{"name":"find","arguments":${json}}]</client_tool_calls>`;
  fakeHost(team, "poet", ...[call, call, json, mention].map((text) => answers(text)));
  const { openai, anthropic } = await startProxy(box);
  const request = { model: "poet", max_tokens: 100, messages: HELLO };
  const tools = [{ type: "function", function: { name: "find" } }];
  const [{ message }] = (await openai.chat.completions.create({ ...request, tools })).choices;
  expect(message.tool_calls[0].function.arguments).toBe(json);
  const raw = anthropic.messages.create({ ...request, tools: [{ name: "find", input_schema: { type: "object" } }] });
  expect(await (await raw.asResponse()).text()).toContain(`"input":${json}`);

  const messages = [...HELLO, message, { role: "tool", tool_call_id: message.tool_calls[0].id, content: "Found" }];
  const formatted = await openai.chat.completions.create({
    ...request,
    messages,
    response_format: { type: "json_object" },
  });
  expect(formatted.choices[0].message.content).toBe(json);
  expect(team.launches[2].stdin).toContain(json);
  expect(await openai.chat.completions.stream({ ...request, tools }).finalContent()).toBe(mention);
});

test("a reply in a format is the JSON alone, and one that never fits is an error", async ({ box, team }) => {
  team.program("poet", 'console.log(\'Here:\\n```json\\n{"city": "Oslo"}\\n```\')');
  const { openai, anthropic } = await startProxy(box);
  const request = { model: "poet", max_tokens: 1, messages: HELLO };
  const inFormat = (schema) => ({
    ...request,
    response_format: { type: "json_schema", json_schema: { name: "place", schema } },
  });
  const [completion, beside, text, error] = await Promise.all([
    openai.chat.completions.parse(inFormat(WEATHER)),
    openai.chat.completions.create({ ...request, tools: FUNCTIONS, response_format: { type: "json_object" } }),
    anthropic.messages
      .stream({ ...request, output_config: { format: { type: "json_schema", schema: WEATHER } } })
      .finalText(),
    failureOf(openai.chat.completions.create({ ...inFormat({ required: ["country"] }), stream: true })),
  ]);
  expect(completion.choices[0].message.parsed).toEqual({ city: "Oslo" });
  expect([beside.choices[0].message.content, text]).toEqual(['{"city":"Oslo"}', '{"city":"Oslo"}']);
  expect(error).toMatchObject({
    status: 502,
    code: "schema_validation_failed",
    message: expect.stringContaining("country"),
  });
});
