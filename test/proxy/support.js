import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { startServer, TOKEN } from "../support/server.js";

export const HELLO = [{ role: "user", content: "Hello" }];
export const WEATHER = {
  type: "object",
  properties: { city: { $ref: "#/$defs/name" } },
  required: ["city"],
  $defs: { name: { type: "string" } },
};

/** Starts `serve --proxy`, and gives the two official clients for it. */
export async function startProxy(box, { args = [], ...options } = {}) {
  const server = await startServer(box, { args: ["--proxy", ...args], ...options });
  const clients = (settings) => ({
    openai: new OpenAI({ baseURL: `${server.url}/v1`, apiKey: TOKEN, ...settings }),
    anthropic: new Anthropic({ baseURL: server.url, apiKey: TOKEN, authToken: null, ...settings }),
  });
  return { server, clients, ...clients() };
}

/** Defines a fake agent that speaks Claude Code's stream. Its scripts are made of the steps below. */
export function fakeHost(team, name, ...scripts) {
  team.agent(name, scripts, { host: "claude" });
}

const line = (message) => ({ say: JSON.stringify(message) });

export const says = (text) => line({ type: "stream_event", event: { type: "content_block_delta", delta: { text } } });
export const uses = (name) => line({ type: "assistant", message: { content: [{ id: "1", name, input: {} }] } });
export const retries = (status, ms) =>
  line({ type: "system", subtype: "api_retry", error_status: status, retry_delay_ms: ms });
export const fails = (result, status) => line({ type: "result", is_error: true, result, api_error_status: status });
export const ends = (result) =>
  line({ type: "result", result, usage: { input_tokens: 7, cache_read_input_tokens: 3, output_tokens: 5 } });
export const answers = (...pieces) => [...pieces.map(says), ends(pieces.join(""))];

/** What an agent writes to call the client's tools. */
export const calling = (...calls) =>
  `<client_tool_calls>${JSON.stringify(calls.map(([name, input]) => ({ name, arguments: input })))}</client_tool_calls>`;

/** The error of a call that must fail. */
export const failureOf = (call) =>
  call.then(
    (reply) => Promise.reject(new Error(`It was answered: ${JSON.stringify(reply)}`)),
    (error) => error,
  );
