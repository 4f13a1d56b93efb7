// A request to Anthropic's Messages. docs/proxy.md lists the same parameters.
import * as z from "zod";
import type { Chat, Part, ToolCall, Turn } from "./chat.ts";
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

const NEUTRAL = { temperature: 1, top_p: 1, top_k: undefined };
const NO_SERVER_TOOLS = "only tools that the client defines and runs are supported";

/** What one block adds to its message. */
interface Block {
  part?: Part;
  call?: ToolCall;
  result?: Turn;
}

const Text = z.object({ type: z.literal("text"), text: z.string() }).transform(({ text }): Block => ({ part: text }));
const Picture = z
  .object({
    type: z.literal("image"),
    source: z.object({ type: z.literal("base64", NO_FETCHING), media_type: z.string(), data: z.string() }),
  })
  .transform(({ source }, context): Block => ({ part: imageOf(source.media_type, source.data, context) }));
const Document = z
  .object({
    type: z.literal("document"),
    source: z.object({ type: z.literal("text", "only a document in plain text is supported"), data: z.string() }),
    ...{ title: z.string().nullish(), context: z.string().nullish() },
    citations: refused("agents give no citations", null, { enabled: false }),
  })
  .transform(
    ({ title, context, source }): Block => ({ part: [title, context, source.data].filter(Boolean).join("\n\n") }),
  );
const Use = z
  .object({ type: z.literal("tool_use"), id: label, name: label, input: z.unknown() })
  .transform(({ id, name, input }): Block => ({ call: { id, name, arguments: input } }));
const Result = z
  .object({
    ...{ type: z.literal("tool_result"), tool_use_id: label, is_error: z.boolean().nullish() },
    content: partsOf(
      z.discriminatedUnion("type", [Text, Picture, Document], only("only text, images and documents are supported")),
    ),
  })
  .transform(
    ({ tool_use_id, is_error, content }): Block => ({
      result: { role: "tool", parts: partsIn(content), resultOf: tool_use_id, isError: is_error || undefined },
    }),
  );
/** Another model's, which only that model could use. */
const Thinking = z.object({ type: z.enum(["thinking", "redacted_thinking"]) }).transform((): Block => ({}));

const blocks = partsOf(
  z.discriminatedUnion(
    "type",
    [Text, Picture, Document, Use, Result, Thinking],
    only("only text, images, documents, tool calls and their results are supported"),
  ),
);

const Message = z
  .object({ role: z.enum(["user", "assistant", "system"]), content: blocks })
  .transform(({ role, content }): Turn[] => {
    const results = content.flatMap(({ result }) => result ?? []);
    const own = { role, parts: partsIn(content), calls: content.flatMap(({ call }) => call ?? []) };
    return results.length > 0 && own.parts.length === 0 ? results : [...results, own];
  });

const Tool = z
  .object({
    ...{ type: z.literal("custom", NO_SERVER_TOOLS).nullish(), name: toolName, description: z.string().optional() },
    ...{ input_schema: jsonSchema, input_examples: z.array(z.unknown()).optional(), strict: z.boolean().optional() },
  })
  .transform(({ name, description, input_schema, input_examples, strict }) => ({
    ...{ name, description, parameters: input_schema, examples: input_examples, isStrict: strict },
  }));

const disable_parallel_tool_use = z.boolean().optional();
const Choice = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["auto", "any", "none"]), disable_parallel_tool_use }),
  z.object({ type: z.literal("tool"), name: toolName, disable_parallel_tool_use }),
]);

const Format = z.object({ type: z.literal("json_schema"), schema: jsonSchema });

const Request = z.strictObject({
  model: label,
  messages: messagesOf(Message),
  system: partsOf(Text).default([]),
  max_tokens: tokenLimit,
  stream: z.boolean().default(false),
  tools: toolsOf(Tool),
  tool_choice: Choice.default({ type: "auto" }),
  output_config: z.strictObject({ effort: label.nullish(), format: Format.nullish() }).optional(),
  output_format: Format.optional(),
  stop_sequences: stopList.default([]),

  ...{ temperature: z.number().optional(), top_p: z.number().optional(), top_k: z.number().optional() },
  thinking: z.object({ type: label }).optional(),

  ...{ metadata: hint, cache_control: hint, service_tier: hint, speed: hint, diagnostics: hint },
  ...{ context_management: hint, user_profile_id: hint, workspace_id: hint },

  container: refused("the proxy has no containers"),
  mcp_servers: refused("an agent's MCP servers are those in config.json", []),
  inference_geo: refused("where the model runs is up to the agent's provider"),
});

export function readAnthropic(body: unknown): Chat {
  const request = parsed(Request, body);
  const { tool_choice: choice, output_config: output, thinking } = request;
  const names = choice.type === "tool" ? [choice.name] : choice.type === "none" ? [] : undefined;
  // An agent thinks as it sees fit, and none of that is returned. Only a budget promises more.
  const hasBudget = thinking?.type === "enabled";
  return {
    model: request.model,
    turns: [{ role: "system", parts: partsIn(request.system) }, ...request.messages.flat()],
    tools: toolsNamed(request.tools, names),
    mustCall: choice.type === "any" || choice.type === "tool",
    mayCallSeveral: !choice.disable_parallel_tool_use,
    schema: (output?.format ?? request.output_format)?.schema,
    effort: output?.effort ? { parameter: "output_config.effort", value: output.effort } : undefined,
    maxTokens: request.max_tokens,
    stops: request.stop_sequences,
    isStream: request.stream,
    tuning: [...tuningIn(request, NEUTRAL), ...(hasBudget ? ["thinking.budget_tokens"] : [])],
  };
}

function partsIn(content: Block[]): Part[] {
  return content.flatMap(({ part }) => part ?? []);
}
