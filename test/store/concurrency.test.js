import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished } from "vitest";
import { expectJournalToGiveTheRest, subjects } from "../support/data-folder.js";
import { resume, strikes, WRITE_STEPS, withFaults } from "../support/faults.js";
import { inCodex, test } from "../support/fixtures.js";
import { until } from "../support/scratch.js";
import { toolCaller } from "../support/tool-caller.js";

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));

/** Between them, every changing command. Each step is taken by the task's sender, who is also its assignee. */
const ROUTES = [
  { steps: ["claim", "question", "answer", "done"], status: "completed" },
  { steps: ["claim", "review", "changes", "cancel"], status: "canceled" },
  { steps: ["claim", "review", "approve", "reopen"], status: "changes_requested" },
  { steps: ["claim", "release", "reassign", "fail"], status: "failed" },
  { steps: ["cancel", "comment", "reopen", "fail"], status: "failed" },
];
const isVerdict = (action) => action === "approve" || action === "changes";

function cliWorker(box, name) {
  const run = async (command) => {
    const { code, stdout, stderr } = await box.run(`${command} --as ${name} --json`);
    expect({ code, stderr: stderr.replace(/.* has joined the team.\n/, "") }, stdout).toEqual({ code: 0, stderr: "" });
    return JSON.parse(stdout).id;
  };
  return {
    send: () => run(`send --to ${name} --subject ${name}`),
    step(action, id, body) {
      if (isVerdict(action)) return run(`review ${id} --verdict ${action} --body ${body}`);
      const flags = { claim: "", done: ` --result ${body}`, reassign: ` --to ${name} --body ${body}` };
      return run(`${action} ${id}${flags[action] ?? ` --body ${body}`}`);
    },
  };
}

async function mcpWorker(box, name) {
  const caller = await toolCaller(box, name);
  const call = async (tool, args) => {
    const reply = await caller(tool, args);
    expect(reply).toEqual({ isError: false, text: expect.not.stringMatching(/damaged|is behind/) });
    return reply.text;
  };
  return {
    send: async () => /Sent task (\d+)/.exec(await call("send", { to: name, subject: name }))[1],
    step(action, task_id, body) {
      if (action === "claim") return call("claim", { task_id });
      if (action === "done") return call("done", { task_id, result: body });
      if (isVerdict(action)) return call("review", { task_id, body, verdict: action });
      if (["question", "answer", "review"].includes(action)) return call(action, { task_id, body });
      return call("update", { task_id, body, action, to: name });
    },
  };
}

test("40 processes mix every changing command on a brand-new folder while clean runs", async ({ box }) => {
  box.configure({ wake: { enabled: false } });
  const workers = await times(40, (index) => (index < 10 ? mcpWorker : cliWorker)(box, `w${index}`));
  expect(existsSync(box.data)).toBe(false);

  let isBusy = true;
  const working = times(40, async (index) => {
    const { steps, status } = ROUTES[index % ROUTES.length];
    const id = await workers[index].send();
    for (const action of steps) await workers[index].step(action, id, `${action}-${index}`);
    const thread = steps.filter((action) => action !== "claim").map((action) => ({ body: `${action}-${index}` }));
    return { id, subject: `w${index}`, status, thread };
  }).finally(() => {
    isBusy = false;
  });
  const cleaning = times(3, async () => {
    while (isBusy) expect(await box.run("clean --all")).toMatchObject({ code: 0, stderr: "" });
  });
  const [tasks] = await Promise.all([working, cleaning]);

  expect((await box.json("board --all")).total).toBe(40);
  expect(await times(40, (index) => box.json(`show ${tasks[index].id}`))).toMatchObject(tasks);
  await expectJournalToGiveTheRest(box);
});

test("of 20 sessions that claim one task, one wins and 19 are told which", async ({ box }) => {
  await box.json("send --to codex --subject work --no-wake");
  const results = await times(20, (index) => box.run("claim 1", { env: inCodex(`s${index}`) }));
  const { holder } = await box.json("show 1");
  const refusal = { code: 4, stderr: expect.stringContaining(`held by codex (session ${holder.session})`) };
  expect(results).toMatchObject(results.map((_, index) => (`s${index}` === holder.session ? { code: 0 } : refusal)));
  expect(results.filter(({ code }) => code === 0)).toHaveLength(1);
});

test("10 sends at once with one key make one task", async ({ box }) => {
  const tasks = await times(10, () => box.json("send --subject once --key k"));
  expect(tasks.map(({ id }) => id)).toEqual(Array(10).fill("1"));
  expect(await subjects(box)).toEqual({ 1: "once" });
});

async function pausedAt(box, step, command) {
  const child = box.start(command, { env: withFaults({ ...step, signal: "SIGSTOP", times: 1 }) });
  onTestFinished(() => child.kill("SIGKILL"));
  await until(() => strikes(child.output));
  return child;
}

describe("others go on, and nothing is lost, when the lock's holder", () => {
  for (const [title, step] of Object.entries(WRITE_STEPS)) {
    const isAppended = step !== WRITE_STEPS["taking the lock"] && step !== WRITE_STEPS.appending;

    test(`is killed while ${title}`, async ({ box }) => {
      await box.json("send --subject first");
      const { signal } = await box.run("send --subject held", { env: withFaults({ ...step, signal: "SIGKILL" }) });
      expect([signal, existsSync(join(box.data, "board.json.lock"))]).toEqual(["SIGKILL", true]);
      expect(await box.run("send --subject other")).toMatchObject({ code: 0, stderr: "" });
      expect(Object.values(await subjects(box))).toEqual(isAppended ? ["first", "held", "other"] : ["first", "other"]);
      await expectJournalToGiveTheRest(box);
    });

    test(`is paused while ${title}`, async ({ box }) => {
      await box.json("send --subject first");
      const holder = await pausedAt(box, step, "send --subject held --json");
      const others = await times(3, (index) => box.json(`send --subject other${index}`));
      const held = JSON.parse((await resume(holder)).stdout);
      expect(held.id).toBe(isAppended ? "2" : "5");
      await expectJournalToGiveTheRest(box);
      const sent = Object.fromEntries([held, ...others].map(({ id, subject }) => [id, subject]));
      expect(await subjects(box)).toEqual({ 1: "first", ...sent });
    });
  }

  test("is paused, and then puts an old file of the archive over a newer one", async ({ box }) => {
    for (const command of ["send --subject one", "send --subject two", "cancel 1"]) await box.json(command);
    const holder = await pausedAt(box, { call: "rename", file: "tasks-" }, "clean --all");
    for (const command of ["cancel 2", "comment 1 --body later", "clean --all"]) await box.json(command);
    expect((await resume(holder)).code).toBe(0);
    expect(await subjects(box)).toEqual({ 1: "one", 2: "two" });
    expect((await box.json("show 1")).thread.at(-1).body).toBe("later");
    await expectJournalToGiveTheRest(box);
  });
});
