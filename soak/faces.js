// One request, `{ as, verb, task, to, key, text, wake }`, as each face takes it, and its answer in one form.
import { Agent } from "node:http";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { connectMcp } from "../test/support/mcp.js";
import { startServer, TOKEN } from "../test/support/server.js";
import { exposed } from "./disk.js";

const LIMIT = 5;
const SUBJECT = "Soak";
const UNANSWERED = { isUnanswered: true };

/** Starts a command. Its `answer` is a promise. */
export function startCommand(box, { as, verb, task, to, key, text, wake }, ...faults) {
  const isList = verb === "inbox" || verb === "board";
  const options = {
    ...{ as, to, key, subject: verb === "send" && SUBJECT, limit: isList && String(LIMIT) },
    [verb === "done" ? "result" : "body"]: text,
  };
  const flags = Object.entries(options).flatMap(([name, value]) => (value ? [`--${name}`, value] : []));
  const args = [verb, task ?? [], flags, text && !wake ? "--no-wake" : [], "--json"].flat();
  const child = box.start(args, { env: exposed(box, ...faults) });
  child.answer = child.ended.then(({ signal, stdout, stderr }) => {
    if (signal === "SIGKILL") return UNANSWERED;
    return stdout ? fromJson(verb, stdout) : { error: "CRASHED", message: stderr };
  });
  return child;
}

export async function startHttp(box) {
  const server = await startServer(box, { env: { ...exposed(box), AGENTBRIDGE_TOKEN: TOKEN } });
  const agent = new Agent({ keepAlive: true });
  const call = ({ as, verb, task, to, key, text, wake = false }) => {
    const [route, body] = {
      send: [`POST /api/tasks?as=${as}`, { subject: SUBJECT, to, key, body: text, wake }],
      show: [`GET /api/tasks/${task}?as=${as}`],
      inbox: [`GET /api/inbox?as=${as}&limit=${LIMIT}`],
      board: [`GET /api/tasks?as=${as}&limit=${LIMIT}`],
    }[verb] ?? [`POST /api/tasks/${task}/${verb}?as=${as}`, { body: text, wake }];
    return server.call(route, body, { agent }).then(
      ({ text }) => fromJson(verb, text),
      () => UNANSWERED,
    );
  };
  const { pid, stderr, ended } = server.child;
  return { pid, stderr, ended: ended.finally(() => agent.destroy()), call, askToEnd: () => server.child.kill() };
}

export async function startMcp(box, name) {
  class QuietTransport extends StdioClientTransport {
    constructor(server) {
      super({ ...server, stderr: "pipe" });
    }
  }
  const sdk = { Client, StdioClientTransport: QuietTransport };
  const mcp = await connectMcp(box, { args: ["--as", name], env: exposed(box), sdk });
  const call = ({ verb, task: task_id, to, key, text, wake }) => {
    const no_wake = !wake;
    const [tool, input] = {
      send: ["send", { subject: SUBJECT, to, key, body: text, no_wake }],
      claim: ["claim", { task_id }],
      done: ["done", { task_id, result: text, no_wake }],
      show: ["show", { task_id, full: true }],
      inbox: ["inbox", { limit: LIMIT }],
      board: ["board", { limit: LIMIT }],
    }[verb] ?? ["update", { action: verb, task_id, body: text, no_wake }];
    return mcp.call(`bridge_${tool}`, input).then(
      (result) => fromText(verb, result),
      ({ message }) => (/closed|not connected|EPIPE/i.test(message) ? UNANSWERED : { error: "PROTOCOL", message }),
    );
  };
  const { pid, stderr } = mcp.client.transport;
  const ended = new Promise((resolve) => {
    mcp.client.onclose = resolve;
  });
  // Not the client's `close`, which kills a server that stays, and so would hide one.
  return { pid, stderr, ended, call, askToEnd: () => mcp.client.transport._process?.stdin.end() };
}

function fromJson(verb, text) {
  const { error, id, tasks } = JSON.parse(text);
  if (error) return { error: error.code, message: error.message };
  if (verb === "inbox") return { listed: tasks.map(({ id }) => id) };
  return verb === "send" ? { task: id } : shown(verb, text);
}

function fromText(verb, { text, isError }) {
  if (isError) return { error: /^([A-Z_]+): /m.exec(text)?.[1] ?? "PROTOCOL", message: text };
  if (verb === "inbox") return { listed: [...text.matchAll(/^Task (\d+) /gm)].map(([, id]) => id) };
  return verb === "send" ? { task: /(?:Sent|used for) task (\d+)/.exec(text)[1] } : shown(verb, text);
}

function shown(verb, text) {
  return verb === "show" ? { seen: [...new Set(text.match(/m\d+m/g))] } : {};
}
