// A request to OpenAI's Chat Completions. docs/proxy.md lists the same parameters.

import * as z from "zod";
import { isTooDeep } from "../../base/nesting.ts";
import { parseExactly } from "../../base/parse-exactly.ts";
import type { Chat, Json, Turn } from "./chat.ts";
import {
  hint,
  imageOf,
  jsonSchema,
  label,
  messagesOf,
  NO_FETCHING,
  only,
  parsed,
  partsOf,
  refused,
  stopList,
  tokenLimit,
  toolName,
  toolsNamed,
  toolsOf,
  tuningIn,
} from "./fields.ts";

const NEUTRAL = {
  temperature: 1,
  top_p: 1,
  frequency_penalty: 0,
  presence_penalty: 0,
  verbosity: "medium",
  seed: undefined,
};
const ONLY_FUNCTIONS = "only tools of the type function are supported";
const OLD_FUNCTIONS = "it is deprecated; use tools and tool_choice";
const NO_AUDIO = "agents answer in text";
const NO_LOGPROBS = "agents report no probabilities";

const Text = z.object({ type: z.literal("text"), text: z.string() }).transform(({ text }) => text);
const Refusal = z.object({ type: z.literal("refusal"), refusal: z.string() }).transform(({ refusal }) => refusal);
const Picture = z
  .object({ type: z.literal("image_url"), image_url: z.object({ url: z.string().startsWith("data:", NO_FETCHING) }) })
  .transform(({ image_url: { url } }, context) => {
    const [head = "", mediaType = ""] = /^data:([\w/]{1,20});base64,/.exec(url) ?? [];
    return imageOf(mediaType, url.slice(head.length), context);
  });
const content = partsOf(
  z.discriminatedUnion("type", [Text, Refusal, Picture], only("only text and images are supported")),
);

const Call = z
  .object({
    id: label,
    type: z.literal("function", ONLY_FUNCTIONS).optional(),
    function: z.object({ name: label, arguments: z.string() }),
  })
  .transform(({ id, function: call }) => ({ id, name: call.name, arguments: argumentsIn(call.arguments) }));

const Message = z.discriminatedUnion(
  "role",
  [
    z
      .object({ role: z.enum(["system", "developer"]), content })
      .transform(({ content }): Turn => ({ role: "system", parts: content })),
    z
      .object({ role: z.literal("user"), content, name: label.nullish() })
      .transform(({ role, content, name }): Turn => ({ role, parts: content, name: name ?? undefined })),
    z
      .object({
        ...{ role: z.literal("assistant"), content, name: label.nullish(), tool_calls: z.array(Call).nullish() },
        ...{
          refusal: z.string().nullish(),
          function_call: refused(OLD_FUNCTIONS, null),
          audio: refused(NO_AUDIO, null),
        },
      })
      .transform(
        ({ role, content, name, refusal, tool_calls }): Turn => ({
          role,
          parts: refusal ? [...content, refusal] : content,
          name: name ?? undefined,
          calls: tool_calls ?? undefined,
        }),
      ),
    z
      .object({ role: z.literal("tool"), content, tool_call_id: label })
      .transform(({ role, content, tool_call_id }): Turn => ({ role, parts: content, resultOf: tool_call_id })),
  ],
  only("the roles are system, developer, user, assistant and tool"),
);

const Tool = z
  .object({
    type: z.literal("function", ONLY_FUNCTIONS),
    function: z.object({
      name: toolName,
      description: z.string().nullish(),
      parameters: jsonSchema.nullish(),
      strict: z.boolean().nullish(),
    }),
  })
  .transform(({ function: { name, description, parameters, strict } }) => ({
    name,
    description: description ?? undefined,
    parameters: parameters ?? undefined,
    isStrict: strict === true,
  }));

const Named = z
  .object({ type: z.literal("function"), function: z.object({ name: toolName }) })
  .transform((tool) => tool.function.name);
const Allowed = z.object({ mode: z.enum(["auto", "required"]), tools: toolsOf(Named) });
const Choice = z.union(
  [
    z.enum(["none", "auto", "required"]).transform((mode) => ({ mode, tools: mode === "none" ? [] : undefined })),
    Named.transform((name) => ({ mode: "named", tools: [name] })),
    z.object({ type: z.literal("allowed_tools"), allowed_tools: Allowed }).transform((choice) => choice.allowed_tools),
  ],
  only("it must be none, auto, required, a function or allowed_tools"),
);

const Format = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text") }).transform(() => undefined),
  z.object({ type: z.literal("json_object") }).transform((): Json => ({ type: "object" })),
  z
    .object({
      type: z.literal("json_schema"),
      json_schema: z.object({ description: z.string().optional(), schema: jsonSchema.default({}) }),
    })
    .transform(({ json_schema: { description, schema } }): Json => ({ description, ...schema })),
]);

const Request = z.strictObject({
  model: label,
  messages: messagesOf(Message),
  stream: z.boolean().default(false),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).optional(),
  tools: toolsOf(Tool),
  tool_choice: Choice.prefault("auto"),
  parallel_tool_calls: z.boolean().default(true),
  response_format: Format.optional(),
  reasoning_effort: label.optional(),
  max_tokens: tokenLimit.optional(),
  max_completion_tokens: tokenLimit.optional(),
  stop: z.preprocess((stop) => (typeof stop === "string" ? [stop] : stop), stopList).default([]),

  ...{ temperature: z.number().optional(), top_p: z.number().optional(), seed: z.number().optional() },
  ...{ frequency_penalty: z.number().optional(), presence_penalty: z.number().optional(), verbosity: label.optional() },

  ...{ user: hint, safety_identifier: hint, metadata: hint, store: hint, service_tier: hint, prediction: hint },
  ...{ prompt_cache_key: hint, prompt_cache_options: hint, prompt_cache_retention: hint },

  n: refused("a call is one run with one answer, so make several calls", 1),
  logprobs: refused(NO_LOGPROBS, false),
  top_logprobs: refused(NO_LOGPROBS, 0),
  logit_bias: refused("agents take no bias", {}),
  modalities: refused(NO_AUDIO, ["text"]),
  audio: refused(NO_AUDIO),
  functions: refused(OLD_FUNCTIONS),
  function_call: refused(OLD_FUNCTIONS),
  web_search_options: refused("an agent searches with its own tools, or not at all"),
  moderation: refused("the proxy moderates nothing"),
});

export function readOpenAi(body: unknown): Chat {
  const request = parsed(Request, body);
  const { mode, tools } = request.tool_choice;
  return {
    model: request.model,
    turns: request.messages,
    tools: toolsNamed(request.tools, tools),
    mustCall: mode === "required" || mode === "named",
    mayCallSeveral: request.parallel_tool_calls && mode !== "named",
    schema: request.response_format,
    effort: request.reasoning_effort ? { parameter: "reasoning_effort", value: request.reasoning_effort } : undefined,
    maxTokens: request.max_completion_tokens ?? request.max_tokens,
    stops: request.stop,
    isStream: request.stream,
    wantsUsage: request.stream_options?.include_usage === true,
    tuning: tuningIn(request, NEUTRAL),
  };
}

/** An earlier model may have written anything there. */
function argumentsIn(json: string): unknown {
  try {
    const value: unknown = parseExactly(json);
    return isTooDeep(value) ? json : value;
  } catch {
    return json;
  }
}
