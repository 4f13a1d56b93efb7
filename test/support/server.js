import { request } from "node:http";
import { createParser } from "eventsource-parser";
import { until } from "./scratch.js";

export const TOKEN = "a-token-for-the-tests-only";

/** Starts `agentbridge serve`, or with `command` another, on a free port of loopback. */
export async function startServer(box, { command = "serve", args = [], env = { AGENTBRIDGE_TOKEN: TOKEN }, cwd } = {}) {
  const child = box.start([command, "--port", "0", ...args], { env, cwd });
  box.servers.push(child);
  const link = await until(() => {
    if (child.exitCode !== null) throw new Error(child.output.stderr);
    return /(http:\S+)\n/.exec(child.output.stdout)?.[1];
  });
  return new Server(child, link);
}

class Server {
  constructor(child, link) {
    this.child = child;
    this.link = link;
    this.url = new URL(link).origin;
    this.token = /#token=(.*)/.exec(link)?.[1] ?? TOKEN;
  }

  /** Not `fetch`, which lets nobody set Host. A header that is undefined is left out. */
  open(route, { body, headers, agent = false } = {}) {
    const [method, path] = route.split(" ");
    const all = Object.entries({ authorization: `Bearer ${this.token}`, ...headers }).filter(
      ([, value]) => value !== undefined,
    );
    const isJson = typeof body === "object" && !Buffer.isBuffer(body);
    return new Promise((resolve, reject) => {
      request(this.url, { path, method, agent, headers: Object.fromEntries(all) }, resolve)
        .on("error", reject)
        .end(isJson ? JSON.stringify(body) : body);
    });
  }

  /** `route` is such as `POST /api/tasks`. */
  async call(route, body, options) {
    const response = await this.open(route, { body, ...options });
    const text = Buffer.concat(await response.toArray()).toString();
    const { statusCode: status, headers } = response;
    return { status, headers, text, json: headers["content-type"]?.includes("json") ? JSON.parse(text) : undefined };
  }

  /** The JSON of a request that must succeed. */
  async json(route, body) {
    const { status, json, text } = await this.call(route, body);
    if (status >= 300) throw new Error(`${route} gave ${status}: ${text}`);
    await this.onAnswer?.(route, status, json);
    return json;
  }

  /** The events so far are in `events`, unless `onEvent` takes them. */
  async follow(path, { lastId, onEvent } = {}) {
    const response = await this.open(`GET ${path}`, { headers: { "last-event-id": lastId } });
    const events = [];
    const take = onEvent ?? ((event) => events.push(event));
    const parser = createParser({ onEvent: ({ id, event, data }) => take({ id, event, data: JSON.parse(data) }) });
    response.setEncoding("utf8").on("data", (text) => parser.feed(text));
    const closed = new Promise((resolve) => response.on("error", () => {}).on("close", resolve));
    const named = (name) => events.filter(({ event }) => event === name);
    return { response, events, named, closed };
  }

  stop() {
    this.child.kill();
    return this.child.ended;
  }
}
