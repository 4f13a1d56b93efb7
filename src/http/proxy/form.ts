// How an agent calls a client's tools and answers in JSON: it is told how in words, and its answer is checked.

import { randomBytes } from "node:crypto";
import * as z from "zod";
import { exactValueIn } from "../../base/answer.ts";
import { toBridgeError } from "../../base/errors.ts";
import { exactJson } from "../../base/exact-json.ts";
import { quoted } from "../../base/text.ts";
import { type Form, schemaCompiler } from "../../features/endpoints/proxy.ts";
import type { Chat, Json, Reply } from "./chat.ts";
import { badRequest } from "./failure.ts";

const CALLS_OPEN = "<client_tool_calls>";
/** Followed by anything else, it is only being talked about. */
export const CALL_STARTS = ["[", "{", " [", " {", "\n", "\r", "```"].map((next) => CALLS_OPEN + next);
const CALLS_CLOSE = "</client_tool_calls>";

const Call = z.object({ name: z.string(), arguments: z.record(z.string(), z.unknown()).default({}) });
const Calls = z.union([z.array(Call).max(128), Call.transform((call) => [call])]);

/** Undefined if any text will do. Throws if the client relies on a schema that cannot be checked. */
export async function formOf(chat: Chat): Promise<Form | undefined> {
  const { tools, schema, mustCall, mayCallSeveral } = chat;
  if (mustCall && tools.length === 0)
    throw badRequest("tool_choice demands a call, but there is no tool.", "tool_choice");
  if (tools.length === 0 && !schema) return undefined;
  const compile = await schemaCompiler();
  const checkOf = (shape: Json | undefined, owner: string, isReliedOn = false) => {
    try {
      return shape && compile(exactJson(shape));
    } catch (error) {
      if (!isReliedOn) return undefined;
      const { message, next } = toBridgeError(error);
      throw badRequest(`${owner}: ${message} ${next}`);
    }
  };
  const checkText = checkOf(schema, "The output format", true);
  // The others are compiled only if they are called, as each would delay the first word.
  for (const { name, parameters, isStrict } of tools) if (isStrict) checkOf(parameters, `The tool ${name}`, true);

  const checkCall = ({ name, arguments: input }: z.infer<typeof Call>) => {
    const tool = tools.find((one) => one.name === name);
    if (!tool) return `the client offers no tool named ${quoted(name, 130)}`;
    const problem = checkOf(tool.parameters, name)?.(exactJson(input));
    return problem && `in the arguments of ${name}, ${problem}`;
  };
  return {
    wording: wordingOf(chat),
    check(answer) {
      const { text, calls } = split(answer, chat);
      if (!calls) return `${CALLS_OPEN} holds no JSON list of up to 128 calls, each with a name and arguments`;
      if (calls.length === 0) return mustCall ? "it calls no tool" : checkText?.(text);
      if (calls.length > 1 && !mayCallSeveral) return "it makes more than one call";
      return calls.map(checkCall).find(Boolean);
    },
  };
}

/** Takes apart an answer that has passed the check. */
export function readAnswer(answer: string, chat: Chat): Pick<Reply, "text" | "calls"> {
  const { text, calls = [] } = split(answer, chat);
  const withIds = calls.map((call) => ({ ...call, id: randomBytes(12).toString("hex") }));
  if (!chat.schema) return { text, calls: withIds };
  // A client parses whatever text there is, so words around the JSON or before a call must go.
  return { text: calls.length > 0 ? "" : exactJson(exactValueIn(text)), calls: withIds };
}

function split(answer: string, { tools }: Chat): { text: string; calls?: z.infer<typeof Calls> } {
  const start = Math.min(...CALL_STARTS.map((opening) => answer.indexOf(opening)).filter((index) => index >= 0));
  if (tools.length === 0 || !Number.isFinite(start)) return { text: answer, calls: [] };
  const calls = Calls.safeParse(exactValueIn(answer.slice(start + CALLS_OPEN.length))).data;
  return { text: answer.slice(0, start).trimEnd(), calls };
}

/** For the system prompt, where a provider can cache it from one call to the next. */
export function catalogOf({ tools }: Chat): string | undefined {
  if (tools.length === 0) return undefined;
  const lines = tools.map(({ isStrict: _, ...tool }) => exactJson(tool));
  return `The client has these tools, one on each line. They are not among your own, and only the client can run them:\n${lines.join("\n")}`;
}

function wordingOf({ tools, schema, mustCall, mayCallSeveral }: Chat): string {
  const json = schema && `one JSON value and nothing else, valid against this JSON Schema:\n${exactJson(schema)}`;
  if (tools.length === 0) return `Your final message must be ${json}`;
  return [
    `To call the client's tools, end your final message with this, outside any code fence:`,
    `${CALLS_OPEN}[{"name": "NAME", "arguments": {…}}]${CALLS_CLOSE}`,
    `The list holds ${mayCallSeveral ? "one call or more" : "exactly one call"}. Stop there: the client will send the results, so never make them up.`,
    mustCall
      ? "This reply must make a call."
      : `If you need no call, leave that out and answer ${json ? `with ${json}` : "as usual."}`,
  ].join("\n");
}
