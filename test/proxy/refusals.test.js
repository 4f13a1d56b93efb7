import { expect } from "vitest";
import { TOKEN } from "../support/server.js";
import { test } from "../support/team.js";
import { failureOf, fakeHost, HELLO, startProxy } from "./support.js";

const saying = (...content) => ({ messages: [{ role: "user", content }] });
const picture = (url) => ({ type: "image_url", image_url: { url } });
const PNG = "data:image/png;base64,";
const tool = (name, more) => ({ type: "function", function: { name, ...more } });

const OF_BOTH = [
  [{ temperature: 0.2 }, /temperature cannot be honoured.*--ignore-tuning/],
  [{ max_token: 5 }, /does not know .*max_token.* Did you mean max_tokens/],
  [{ max_tokens: 0 }, /max_tokens/],
  [{ messages: [] }, /messages/],
  [saying({ type: "text", text: " " }), /missing or empty/],
  [{ messages: [...HELLO, { role: "assistant", content: "{" }] }, /prefilled/],
  [saying({ type: "text", text: "x".repeat(600_000) }), /512 KiB/],
  [saying({ type: "input_audio" }), /messages.0.content.0.type.*only text/],
  [{ metadata: JSON.parse("[".repeat(200) + "]".repeat(200)) }, /nested deeper than the limit of 100/],
  [{ model: "poet/--help" }, /cannot be the model/],
];
const OF_OPENAI = [
  [{ n: 2 }, /n cannot be honoured.*several calls/],
  [{ logprobs: true }, /no probabilities/],
  [{ functions: [] }, /use tools/],
  [{ tools: [{ type: "custom", custom: { name: "x" } }] }, /type function/],
  [{ tools: [tool("a"), tool("a")] }, /Two tools/],
  [{ tools: [tool("a")], tool_choice: tool("b") }, /names b/],
  [{ tools: [tool("a", { strict: true, parameters: { type: "text" } })] }, /The tool a: The schema cannot be used/],
  [{ tool_choice: "required" }, /no tool/],
  [{ response_format: { type: "json_schema", json_schema: { schema: { $ref: "other.json" } } } }, /output format/],
  [{ reasoning_effort: "minimal" }, /Choose from: low/],
  [{ model: "echo", ...saying(picture(`${PNG}cmVk`)) }, /echo takes no images/],
  [saying(picture("https://example.invalid/a.png")), /fetches nothing/],
  [saying(picture("data:image/tiff;base64,cmVk")), /PNG, JPEG/],
  [saying(picture(`${PNG}%%%`)), /not in base64/],
  [saying(picture(PNG + "A".repeat(7_000_000))), /over 5 MiB/],
  [saying(...Array(21).fill(picture(`${PNG}cmVk`))), /20 images/],
];
const OF_ANTHROPIC = [
  [{ max_tokens: undefined }, /max_tokens.*missing/],
  [{ thinking: { type: "enabled", budget_tokens: 2000 } }, /budget_tokens cannot be honoured/],
  [{ tools: [{ type: "web_search_20250305", name: "web_search" }] }, /client defines and runs/],
  [saying({ type: "document", source: { type: "base64", media_type: "application/pdf", data: "" } }), /plain text/],
  [{ container: "one" }, /no containers/],
];

test("what cannot be honoured is a 400 in the API's shape that says why, and starts no run", async ({ box, team }) => {
  fakeHost(team, "poet");
  team.program("echo", "console.log(prompt)");
  const { openai, anthropic, server } = await startProxy(box);
  const usual = { model: "poet", max_tokens: 100, messages: HELLO };
  const refusal = (words) => ({ type: "invalid_request_error", message: expect.stringMatching(words) });
  for (const [change, words] of [...OF_BOTH, ...OF_OPENAI]) {
    const { status, error } = await failureOf(openai.chat.completions.create({ ...usual, ...change }));
    expect({ status, error }).toMatchObject({ status: 400, error: refusal(words) });
  }
  for (const [change, words] of [...OF_BOTH, ...OF_ANTHROPIC]) {
    const { status, error } = await failureOf(anthropic.messages.create({ ...usual, ...change }));
    expect({ status, error }).toMatchObject({ status: 400, error: { type: "error", error: refusal(words) } });
  }
  for (const body of ["{", "[]", ""]) {
    expect(await server.call("POST /v1/messages", body)).toMatchObject({
      status: 400,
      json: { error: refusal(/JSON/) },
    });
  }
  expect((await server.json("GET /api/runs")).runs).toEqual([]);
});

test("with --ignore-tuning, sampling is dropped and named in a header", async ({ box, team }) => {
  team.program("echo", "console.log(prompt)");
  const { openai } = await startProxy(box, { args: ["--ignore-tuning"] });
  const request = { model: "echo", messages: HELLO, temperature: 0, top_p: 1, seed: 4 };
  const { response } = await openai.chat.completions.create(request).withResponse();
  expect(response.headers.get("agentbridge-ignored")).toBe("temperature, seed");
  await expect(openai.chat.completions.create({ ...request, n: 2 })).rejects.toMatchObject({ status: 400, param: "n" });
});

test("an effort for an agent that has none is dropped, and named in the header", async ({ box, team }) => {
  team.program("echo", "console.log(prompt)");
  const { openai, anthropic } = await startProxy(box);
  const request = { model: "echo", messages: HELLO, max_tokens: 100 };
  const calls = [
    anthropic.messages.create({ ...request, output_config: { effort: "high" } }).withResponse(),
    openai.chat.completions.create({ ...request, reasoning_effort: "low" }).withResponse(),
  ];
  const ignored = (await Promise.all(calls)).map(({ response }) => response.headers.get("agentbridge-ignored"));
  expect(ignored).toEqual(["output_config.effort", "reasoning_effort"]);
});

test("a wrong token, model, route, origin or size is refused in each API's shape", async ({ box, team }) => {
  team.program("echo", "console.log(prompt)");
  const { openai, anthropic, clients, server } = await startProxy(box);
  const request = { model: "gpt-4o", max_tokens: 100, messages: HELLO };
  const ofAnthropic = (status, type) => ({ status, error: { type: "error", error: { type } } });
  const strangers = clients({ apiKey: "wrong" });
  expect(await failureOf(strangers.openai.models.list())).toMatchObject({ status: 401, code: "invalid_api_key" });
  expect(await failureOf(strangers.anthropic.messages.create(request))).toMatchObject(
    ofAnthropic(401, "authentication_error"),
  );
  const asBearer = { headers: { authorization: `Bearer ${TOKEN}` } };
  expect((await strangers.anthropic.models.list({}, asBearer)).data).toHaveLength(1);
  const asKey = { headers: { authorization: undefined, "x-api-key": TOKEN } };
  expect((await server.call("GET /api/runs", undefined, asKey)).status).toBe(401);

  const unknown = await failureOf(openai.chat.completions.create(request));
  expect(unknown).toMatchObject({ status: 404, code: "model_not_found", message: expect.stringContaining("echo") });
  for (const model of ["codex", "echo/", "echo/large"]) {
    expect(await failureOf(anthropic.messages.create({ ...request, model }))).toMatchObject(
      ofAnthropic(404, "not_found_error"),
    );
  }
  expect(await failureOf(anthropic.messages.countTokens(request))).toMatchObject(ofAnthropic(404, "not_found_error"));
  expect(await failureOf(openai.responses.create({}))).toMatchObject({ status: 404, code: "unknown_url" });
  const foreign = openai.models.list({ headers: { origin: "https://example.invalid" } });
  expect(await failureOf(foreign)).toMatchObject({ status: 403, type: "permission_error" });

  const huge = { ...request, system: "x".repeat(33 * 1024 * 1024) };
  expect(await failureOf(anthropic.messages.create(huge))).toMatchObject(ofAnthropic(413, "request_too_large"));
});

test.for([
  ["--proxy --read-only", {}, /--read-only forbids/],
  ["--ignore-tuning", {}, /Add --proxy/],
  ["--proxy", { proxy: { agentMode: true } }, /proxy.workspace is not set/],
])("serve %s does not start with the settings %j", async ([flags, settings, words], { box }) => {
  box.configure(settings);
  expect(await box.run(`serve --port 0 ${flags}`)).toMatchObject({ code: 2, stderr: expect.stringMatching(words) });
});
