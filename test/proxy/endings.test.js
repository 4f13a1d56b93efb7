import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { until } from "../support/scratch.js";
import { TOKEN } from "../support/server.js";
import { test } from "../support/team.js";
import { answers, fails, failureOf, fakeHost, HELLO, retries, says, startProxy } from "./support.js";

const REQUEST = { model: "poet", max_tokens: 100, messages: HELLO };
const NEVER = { gate: "never" };

test("a rate limit ends the run at once and is a 429, also for a stream, and no client sleeps through a long one", async ({
  box,
  team,
}) => {
  fakeHost(team, "poet", [retries(429, 3_600_000), NEVER]);
  const { openai, anthropic, server } = await startProxy(box);
  const errors = await Promise.all([
    failureOf(openai.chat.completions.create({ ...REQUEST, stream: true })),
    failureOf(anthropic.messages.create(REQUEST)),
  ]);
  for (const { status, type, headers } of errors) {
    expect([status, type, headers.get("retry-after")]).toEqual([429, "rate_limit_error", "3600"]);
    expect((await server.json("GET /api/runs")).runs.map(({ runId }) => runId)).toContain(
      headers.get("agentbridge-run"),
    );
  }
  const limited = { status: "failed", error: { code: "RATE_LIMITED" } };
  expect((await server.json("GET /api/runs")).runs).toMatchObject([limited, limited]);
  expect((await server.json("GET /api/inbox")).tasks).toEqual([]);
  expect(await server.json("GET /api/needs")).toMatchObject({ total: 0 });
});

test("a client tries again by itself after a short limit", async ({ box, team }) => {
  fakeHost(team, "poet", [retries(429, 10), NEVER], answers("Now"));
  const { anthropic } = await startProxy(box);
  expect((await anthropic.messages.create(REQUEST)).content[0].text).toBe("Now");
});

test("a failure is not retried, and one in mid-stream is an error event", async ({ box, team }) => {
  fakeHost(team, "poet", [fails("Log in", 401)], [says("Good "), fails("Overloaded", 529)]);
  const { openai, anthropic } = await startProxy(box);
  expect(await failureOf(openai.chat.completions.create(REQUEST))).toMatchObject({
    status: 502,
    code: "not_logged_in",
  });
  expect(team.launches).toHaveLength(1);

  const heard = [];
  const [first, second] = await Promise.all([
    failureOf(
      openai.chat.completions
        .stream(REQUEST)
        .on("content", (text) => heard.push(text))
        .done(),
    ),
    failureOf(
      anthropic.messages
        .stream(REQUEST)
        .on("text", (text) => heard.push(text))
        .done(),
    ),
  ]);
  const message = expect.stringContaining("Overloaded");
  expect(heard).toEqual(["Good", "Good"]);
  expect(first.error).toMatchObject({ type: "server_error", message });
  expect(second.error).toMatchObject({ type: "error", error: { type: "api_error", message } });
});

test("a client that disconnects cancels its run, and so does a server that stops", async ({ box, team }) => {
  // Only on Linux can a process be found that has left its group.
  const strays = process.platform === "linux" ? [{ daemon: true }] : [];
  fakeHost(team, "poet", [...strays, says("Good "), NEVER]);
  const { openai, anthropic, server } = await startProxy(box);
  const leave = new AbortController();
  const waiting = failureOf(anthropic.messages.create(REQUEST, { signal: leave.signal }));
  const stream = await openai.chat.completions.create({ ...REQUEST, stream: true });
  await team.reached("never", 2);
  leave.abort();
  stream.controller.abort();
  await waiting;
  const endings = () => team.events.filter(({ type }) => type === "run.ended");
  await until(() => endings().length === 2);
  const canceled = (why) => ({ status: "canceled", error: { message: expect.stringContaining(why) } });
  expect(endings()).toMatchObject([canceled("disconnected"), canceled("disconnected")]);
  await until(() => team.processes.join() === String(server.child.pid));

  const last = failureOf(openai.chat.completions.create(REQUEST));
  await team.reached("never", 3);
  await server.stop();
  expect(await last).toMatchObject({ status: 503 });
  expect(endings()[2]).toMatchObject(canceled("server was stopped"));
  expect((await box.json("inbox")).tasks).toEqual([]);
  await team.settled();
});

test("a call from one of the proxy's own runs is refused", async ({ box, team }) => {
  const { openai, server } = await startProxy(box, { env: { AGENTBRIDGE_TOKEN: TOKEN, OWN_KEY: TOKEN } });
  team.configure({ agents: { poet: { url: server.url, model: "poet", keyVariable: "OWN_KEY" } } });
  expect((await failureOf(openai.chat.completions.create(REQUEST))).message).toContain("would loop");
  expect((await server.json("GET /api/runs")).runs).toHaveLength(1);
});

test("in agent mode a run edits the workspace, within the ceiling, and is never retried", async ({ box, team }) => {
  const workspace = box.folder("workspace");
  team.configure({ proxy: { agentMode: true, workspace } });
  fakeHost(team, "poet", [{ write: "poem.txt" }, retries(429, 10), NEVER], answers("Read"));
  const { openai, server } = await startProxy(box);
  expect(server.child.output.stdout).toContain(`may edit files in ${workspace}`);
  expect(await failureOf(openai.chat.completions.create(REQUEST))).toMatchObject({ status: 429 });
  expect(existsSync(join(workspace, "poem.txt"))).toBe(true);
  const repeated = openai.chat.completions.create(REQUEST, { headers: { "x-stainless-retry-count": "1" } });
  expect(await failureOf(repeated)).toMatchObject({ status: 409, code: "retry_refused" });

  for (const settings of [{ ceiling: "read-only" }, { ceiling: "full", proxy: { workspace } }]) {
    team.configure(settings);
    await openai.chat.completions.create(REQUEST);
  }
  expect(team.launches.map(({ cwd, env }) => [cwd, env.AGENTBRIDGE_PERMISSIONS])).toEqual([
    [workspace, "edit"],
    [box.project, "read-only"],
    [box.project, "read-only"],
  ]);
});
