import type { IncomingMessage } from "node:http";
import { messageOf, systemCodeOf } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import { apiBase } from "../launch/endpoint.ts";
import type { AgentEvent, Endpoint, LaunchContext, LaunchRequest, Trouble } from "../launch/launcher.ts";
import { retryAfterMsOf, troubleOf } from "../launch/stream.ts";
import { complaintIn, MAX_COMPLAINT_CHARACTERS, readAnswer } from "./answer.ts";
import { anthropic } from "./anthropic.ts";
import { openai } from "./openai.ts";

export async function chat(request: LaunchRequest, context: LaunchContext): Promise<void> {
  const { endpoint } = request;
  if (!endpoint) throw new Error("An HTTP model needs a url.");
  const outcome = await converse(endpoint, request, context).catch((error): AgentEvent => {
    // A refused connection to a name with several addresses has no message.
    const cause = messageOf(error).trim() || systemCodeOf(error);
    const message = `${apiBase(endpoint)} did not answer (${cause}). Check that the server is running at that address.`;
    return { type: "error", code: "AGENT_FAILED", message };
  });
  if (!context.signal.aborted) context.emit(outcome);
}

async function converse(endpoint: Endpoint, request: LaunchRequest, context: LaunchContext): Promise<AgentEvent> {
  const { keyVariable } = endpoint;
  const key = keyVariable && request.env[keyVariable]?.trim();
  if (keyVariable && !/^[ -~]+$/.test(key ?? "")) {
    const problem = key ? "has a line break or another character that no key has" : "is not set";
    const message = `The variable ${keyVariable} ${problem}. Set it to the key for ${apiBase(endpoint)}.`;
    return { type: "error", code: "NOT_LOGGED_IN", message };
  }
  const api = { openai, anthropic }[endpoint.api];
  const url = apiBase(endpoint) + api.path;
  const { field, value } = api.concession;
  for (let changes: object | undefined; ; changes = { [field]: value }) {
    const response = await post(url, api.headers(key), { ...api.body(request), ...changes }, context.signal);
    const { statusCode: status = 0 } = response.setEncoding("utf8");
    if (status >= 200 && status < 300) return readAnswer(response, api, context);
    const body = await startOf(response);
    context.log(`HTTP ${status}\n${body}\n`);
    if (changes || ![400, 422].includes(status) || !body.includes(field)) {
      return { type: "error", ...refusalOf(response, body, url, endpoint) };
    }
  }
}

/** Not `fetch`, which gives up after five minutes of silence: a local model can need longer, and a run has a deadline. */
async function post(url: string, headers: object, body: object, signal: AbortSignal): Promise<IncomingMessage> {
  const { request } = await (url.startsWith("https:") ? import("node:https") : import("node:http"));
  const ours = {
    "content-type": "application/json",
    accept: "text/event-stream",
    "user-agent": `agentbridge/${VERSION}`,
  };
  return new Promise((resolve, reject) => {
    request(url, { method: "POST", headers: { ...ours, ...headers }, signal }, resolve)
      .on("error", reject)
      .end(JSON.stringify(body));
  });
}

async function startOf(response: IncomingMessage): Promise<string> {
  let text = "";
  try {
    for await (const chunk of response) {
      text += chunk;
      if (text.length > MAX_COMPLAINT_CHARACTERS) break;
    }
  } catch {
    // The status still tells what is wrong.
  }
  return text;
}

function refusalOf(response: IncomingMessage, body: string, url: string, { keyVariable }: Endpoint): Trouble {
  const { statusCode: status = 0, headers } = response;
  if (status < 400 && headers.location) {
    const message = `${url} redirects to ${quoted(headers.location, 200)}. A key is sent only to the address in config.json: if you trust the new one, put it there.`;
    return { code: "AGENT_FAILED", message };
  }
  const advice: Record<number, string> = {
    401: keyVariable ? `Check the key in ${keyVariable}.` : 'No key was sent: set "keyVariable" in config.json.',
    404: "Check the model's name, the address and the style of API.",
  };
  const message = [`${url} answered ${status}${body.trim() && `: ${complaintIn(body)}`}.`, advice[status] ?? []].flat();
  return troubleOf(message.join(" "), status, retryAfterMsOf(headers["retry-after"]));
}
