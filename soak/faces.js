// One request, `{ as, verb, task, to, key, text, wake, … }`, as each face takes it, and its answer in one form.
import { Agent } from "node:http";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { connectMcp } from "../test/support/mcp.js";
import { startServer, TOKEN } from "../test/support/server.js";
import { exposed } from "./disk.js";
import { FLIPPED_WORD } from "./ledger.js";
import { PROJECTS, variablesOf } from "./machine.js";

const LIMIT = 5;
const SUBJECT = "Soak";
const VERDICTS = ["approve", "changes"];
/** Where the servers and the everyday agents work. */
const [HOME_PROJECT] = PROJECTS;
const UNANSWERED = { isUnanswered: true };

/** Starts a command, in the project that the request is `from`. Its `answer` is a promise. */
export function startCommand(box, request, ...faults) {
  const child = startIn(box, request.from ?? HOME_PROJECT, argsOf(request), { faults });
  child.answer = child.ended.then((ending) => answerOf(request.verb, ending));
  return child;
}

/** Starts the program from a shell of that project. */
export function startIn(box, project, args, { faults = [], env, input }) {
  const all = { ...variablesOf(project), ...exposed(box, ...faults), ...env };
  return box.start(args, { cwd: join(box.root, project), env: all, input });
}

export function argsOf({ as, verb, task, to, key, text, wake, project, reviewer }) {
  const isList = verb === "inbox" || verb === "board";
  const options = {
    ...{ as, to, key, project, reviewer, subject: verb === "send" && SUBJECT, limit: isList && String(LIMIT) },
    verdict: VERDICTS.includes(verb) && verb,
    [verb === "done" ? "result" : "body"]: text,
  };
  const flags = Object.entries(options).flatMap(([name, value]) => (value ? [`--${name}`, value] : []));
  return [options.verdict ? "review" : verb, task ?? [], flags, text && !wake ? "--no-wake" : [], "--json"].flat();
}

export function answerOf(verb, { signal, stdout, stderr }) {
  // A run's commands are ended with it.
  if (signal === "SIGKILL" || signal === "SIGTERM") return UNANSWERED;
  return stdout ? fromJson(verb, stdout) : { error: "CRASHED", message: stderr };
}

export function hasFlippedWord(text) {
  return text.includes(FLIPPED_WORD) || undefined;
}

export async function startHttp(box) {
  const server = await startServer(box, {
    env: { ...variablesOf(HOME_PROJECT), ...exposed(box), AGENTBRIDGE_TOKEN: TOKEN },
  });
  const agent = new Agent({ keepAlive: true });
  const call = ({ as, verb, task, to, key, text, wake = false, project, reviewer }) => {
    const [route, body] = {
      send: [`POST /api/tasks?as=${as}`, { subject: SUBJECT, to, key, body: text, wake }],
      show: [`GET /api/tasks/${task}?as=${as}`],
      inbox: [`GET /api/inbox?as=${as}&limit=${LIMIT}`],
      board: [`GET /api/tasks?as=${as}&limit=${LIMIT}`],
    }[verb] ?? [`POST /api/tasks/${task}/${verb}?as=${as}`, { body: text, wake, reviewer }];
    return server.call(project ? `${route}&project=${project}` : route, body, { agent }).then(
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
  const mcp = await connectMcp(box, {
    args: ["--as", name],
    env: { ...variablesOf(HOME_PROJECT), ...exposed(box) },
    sdk,
  });
  const call = ({ verb, task: task_id, to, key, text, wake, reviewer }) => {
    const no_wake = !wake;
    const [tool, input] = {
      send: ["send", { subject: SUBJECT, to, key, body: text, no_wake }],
      claim: ["claim", { task_id }],
      done: ["done", { task_id, result: text, no_wake }],
      question: ["question", { task_id, body: text, no_wake }],
      answer: ["answer", { task_id, body: text, no_wake }],
      review: ["review", { task_id, body: text, reviewer, no_wake }],
      approve: ["review", { task_id, body: text, verdict: verb, no_wake }],
      changes: ["review", { task_id, body: text, verdict: verb, no_wake }],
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
  if (verb === "inbox") return { listed: tasks.map(({ id }) => id), ...shown(verb, text) };
  return verb === "send" ? { task: id } : shown(verb, text);
}

function fromText(verb, { text, isError }) {
  if (isError) return { error: /^([A-Z_]+): /m.exec(text)?.[1] ?? "PROTOCOL", message: text };
  if (verb === "inbox")
    return { listed: [...text.matchAll(/^Task (\d+) /gm)].map(([, id]) => id), ...shown(verb, text) };
  return verb === "send" ? { task: /(?:Sent|used for) task (\d+)/.exec(text)[1] } : shown(verb, text);
}

function shown(verb, text) {
  return { hasFlippedWord: hasFlippedWord(text), ...(verb === "show" && { seen: [...new Set(text.match(/m\d+m/g))] }) };
}
