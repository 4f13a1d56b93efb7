import { Validator } from "@seriousme/openapi-schema-validator";
import { ago, MINUTE } from "../support/fixtures.js";
import { until } from "../support/scratch.js";
import { test } from "../support/team.js";
import { describedServer } from "./described.js";

test("a task goes through its life over REST, and the CLI sees the same", async ({ box, team, expect }) => {
  const server = await describedServer(box);
  expect(await new Validator().validate(structuredClone(server.document))).toEqual({ valid: true });
  const task = { subject: "Fix the 購物車", to: "codex", body: "`$(x)` \u001b[2J", key: "once", wake: false };
  expect(await server.json("POST /api/tasks", task)).toMatchObject({ id: "1", from: "human", project: "shop" });
  expect((await server.json("POST /api/tasks", task)).id).toBe("1");
  expect((await server.json("GET /api/inbox?as=codex")).tasks).toMatchObject([{ body: task.body, reason: "task" }]);
  await server.json("POST /api/tasks/1/claim?as=codex");
  expect((await server.call("POST /api/tasks/1/claim?as=codex")).status).toBe(409);
  expect((await server.call("POST /api/tasks/1/done?as=gemini")).status).toBe(403);
  expect((await server.call("GET /api/tasks/1/wait?timeout=0")).status).toBe(504);

  const waiting = server.json("GET /api/tasks/1/wait");
  await box.json("question 1 --as codex --body Which?");
  expect((await waiting).status).toBe("input_required");
  expect((await server.json("GET /api/tasks/1/why")).actions).toEqual(["answer", "cancel", "reassign", "comment"]);
  await server.json("POST /api/tasks/1/answer", { body: "That one", wake: false });
  await server.json("POST /api/tasks/1/review?as=codex", { body: "Look" });
  await server.json("POST /api/tasks/1/review", { verdict: "approve" });
  expect(await server.json("GET /api/tasks/1?as=devin")).toEqual({ ...(await team.task()), status: "completed" });

  expect((await server.json("GET /api/tasks")).total).toBe(0);
  expect((await server.json("GET /api/tasks?all=true")).total).toBe(1);
  expect((await server.json(`GET /api/search?q=${encodeURI("購物車")}`)).hits).toMatchObject([{ id: "1" }]);
  expect((await server.json("GET /api/activity?limit=2")).more).toBe(true);
  expect((await server.json("GET /api/agents")).agents.map(({ name }) => name)).toContain("codex");
  const { headers } = await server.call("POST /api/messages?as=c0dex", { body: "Hello" });
  expect(JSON.parse(headers["agentbridge-warnings"])).toEqual([expect.stringContaining("c0dex is a new name")]);
});

test("lists keep to a project unless told otherwise, and an id is found in any", async ({ box, team, expect }) => {
  await team.send("codex", ["--no-wake"], { cwd: box.repository("blog") });
  const server = await describedServer(box);
  for (const priority of ["normal", "urgent", "normal"])
    await server.json("POST /api/tasks", { subject: "Here", priority });
  const ids = async (query) => (await server.json(`GET /api/tasks?${query}`)).tasks.map(({ id }) => id);
  expect(await ids("")).toEqual(["3", "2", "4"]);
  expect(await ids("offset=1&limit=1")).toEqual(["2"]);
  expect(await ids("project=blog")).toEqual(["1"]);
  expect((await server.json("GET /api/board?all=true&limit=1")).lanes[0]).toMatchObject({
    total: 4,
    tasks: [{ id: "3" }],
  });
  expect((await server.json("POST /api/tasks/1/cancel")).project).toBe("blog");
  expect((await server.json("POST /api/tasks?project=blog", { subject: "There" })).project).toBe("blog");
  expect(await server.json("GET /api/me")).toMatchObject({ name: "human", project: "shop", projects: { length: 2 } });
});

test("guidance shows who has acknowledged it", async ({ box, team: _, expect }) => {
  const server = await describedServer(box);
  const { id } = await server.json("POST /api/guidance", {
    directive: "Keep the API",
    to: "codex",
    questions: ["Why?"],
  });
  expect((await server.json("GET /api/guidance?as=codex")).guidance[0].recipients).toMatchObject([{ status: "seen" }]);
  await server.json(`POST /api/guidance/${id}/ack?as=codex`);
  await server.json("POST /api/checkpoints?as=codex", { summary: "Half done", answers: ["Because"] });
  expect((await server.json("GET /api/guidance")).guidance).toMatchObject([{ acknowledgedBy: ["codex"] }]);
  expect((await server.json("GET /api/checkpoints")).checkpoints).toMatchObject([{ answers: ["Because"] }]);
  expect((await server.json(`POST /api/guidance/${id}/withdraw`)).closed.how).toBe("withdrawn");
  expect((await server.json("GET /api/guidance")).total).toBe(0);
});

test("what needs the person is listed until it is settled", async ({ box, team, expect }) => {
  const run = async (...commands) => {
    for (const command of commands) await box.json(command);
  };
  await run("send --as claude --to codex --subject Theirs --no-wake", "question 1 --as codex --body Which? --no-wake");
  await run("send --to codex --subject Mine --no-wake", "question 2 --as codex --body Where?");
  await run("send --to codex --subject Review --no-wake", "claim 3 --as codex", "review 3 --as codex --body Look");
  await run("checkpoint --as gemini --summary Stuck --blocker Keyless", "send --to cursor --subject Absent");
  await run("send --as claude --to human --subject Chore", "message --as claude --to human --body Hello");
  await run("send --to codex --subject Quiet --no-wake");
  await box.json("send --to pi --subject Ignored --no-wake", { env: ago(20 * MINUTE) });
  await box.json("show 9 --as pi", { env: ago(20 * MINUTE) });
  await team.settled();

  const server = await describedServer(box);
  const listed = async () =>
    (await server.json("GET /api/needs")).needs.map(
      ({ kind, id, isYours, actions }) => `${kind} ${id} ${isYours} ${actions}`,
    );
  expect(await listed()).toEqual([
    "question 2 true answer",
    "approval 3 true approve,changes",
    "blocker 4 true guide,dismiss",
    "stalled 5 true wake,reassign,cancel",
    "stalled 9 true wake,reassign,cancel",
    "task 6 true claim,fail",
    "message 7 true message,dismiss",
    "question 1 false answer",
  ]);
  for (const id of [1, 2]) await server.json(`POST /api/tasks/${id}/answer`, { body: "So", wake: false });
  await server.json("POST /api/tasks/3/approve");
  await server.json("POST /api/guidance", { replyTo: "4", directive: "Use the test key" });
  await server.json("POST /api/tasks/5/cancel");
  await server.json("POST /api/tasks/9/reassign", { to: "codex", wake: false });
  await server.json("POST /api/tasks/6/claim");
  await server.json("POST /api/tasks/6/done", { result: "Done" });
  await server.json("GET /api/posts/7");
  expect(await listed()).toEqual([]);
});

test("a blocker stands until it is answered or its agent goes on, and a wake that cannot work is a conflict", async ({
  box,
  expect,
}) => {
  const server = await describedServer(box);
  const blockersAfter = async (...commands) => {
    for (const command of commands) await box.json(command);
    return (await server.json("GET /api/needs")).needs.map(({ by, text }) => `${by} ${text}`);
  };
  const stuck = (name, blocker) => `checkpoint --as ${name} --summary Stuck --blocker ${blocker}`;
  const all = [stuck("gemini", "Key"), stuck("gemini", "VPN"), stuck("gemini", "VPN"), stuck("pi", "Disk")];
  expect(await blockersAfter(...all, "guide --to all --directive Hurry")).toEqual([
    "gemini Key",
    "gemini VPN",
    "pi Disk",
  ]);
  const replies = ["guide --reply-to 1 --directive Skip", "guide --reply-to 3 --directive Skip"];
  expect(await blockersAfter(...replies)).toEqual(["pi Disk"]);
  expect(await blockersAfter("checkpoint --as pi --summary Freed")).toEqual([]);

  const sent = await server.call("POST /api/tasks?as=codx", { to: "cursor", subject: "Absent", wake: false });
  expect(sent.headers["agentbridge-warnings"]).toContain("Did you mean codex?");
  const { status, json } = await server.call("POST /api/agents/cursor/wake");
  expect([status, json.error.message]).toEqual([409, expect.stringContaining("cursor cannot be woken")]);
});

test("a task that is sent over REST wakes its agent, which does not get the token", async ({ box, team, expect }) => {
  team.agent("worker", [["claim", "done --result finished"]]);
  const server = await describedServer(box);
  await server.json("POST /api/tasks", { subject: "Go", to: "worker" });
  await until(async () => (await server.json("GET /api/tasks/1")).result === "finished");
  expect(team.launches[0].env.AGENTBRIDGE_AGENT).toBe("worker");
  expect(JSON.stringify(team.launches)).not.toContain(server.token);
});
