// A task's run options, through real processes. The rules themselves are tested in test/rules.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { send } from "../../src/features/tasks/send.ts";
import { answers, calls, init, limited, never, READER, retry } from "../ask/steps.js";
import { openBoard } from "../support/in-process.js";
import { until } from "../support/scratch.js";
import { FINISH, test } from "../support/team.js";
import { flow, runFlow, withGit } from "../workflows/support.js";

const WITH_MODEL = { ...READER, modelArgs: ["--model", "{{model}}"] };
const EDIT = ["--worktree", "--permissions", "edit"];
const crash = { exit: 1 };

const sendTo = (box, to, flags) => box.json(["send", "--to", to, "--subject", "Fix the cart", ...flags.split(" ")]);

const modelOf = ({ args }) => (args.includes("--model") ? args[args.indexOf("--model") + 1] : null);
const launched = (team) => team.launches.map((launch) => `${launch.name} ${modelOf(launch)}`);
const placesOf = (team) => [...new Set(team.launches.map(({ cwd }) => cwd))];
const isWorktree = (box, path) => dirname(path) === join(box.home, ".local/state/agentbridge/worktrees");
const textOf = (...path) => readFileSync(join(...path), "utf8");

test("a failed ask --worktree, reopened, runs in the same worktree with the same model", async ({
  box,
  team,
  expect,
}) => {
  withGit(box);
  box.write("shop/spec.md", "The attached words");
  team.agent(
    "worker",
    [
      [{ write: "a" }, crash],
      [{ write: "b" }, { say: "Done" }],
    ],
    WITH_MODEL,
  );
  const { worktree } = await team.ask(["worker:big", "Fix the cart", ...EDIT, "--attach", "spec.md"]);
  await box.json(["reopen", "1", "--body", "Mind the tax"]);
  expect(await box.json("wait 1")).toMatchObject({ status: "landing", landing: { hold: "waits" } });
  await team.settled();
  expect([launched(team), placesOf(team)]).toEqual([["worker big", "worker big"], [worktree.path]]);
  for (const words of ["Fix the cart", "The attached words", "Mind the tax"])
    expect(team.launches[1].stdin).toContain(words);
  expect(["a", "b"].filter((name) => existsSync(join(box.project, name)))).toEqual([]);
  // One patch has the work of both runs.
  expect((await box.json(["runs", "show", team.launches[1].run])).worktree.files).toEqual(["a", "b"]);
  expect(await box.json("land 1")).toMatchObject({ status: "completed", result: "Done" });
});

test.for(["held nothing new", "was deleted by hand"])(
  "a worktree that %s is made again in its place",
  async (how, { box, team, expect }) => {
    withGit(box);
    team.agent("worker", [[...(how === "held nothing new" ? [] : [{ write: "a" }]), crash], [{ say: "Done" }]], READER);
    await team.ask(["worker", "Go", ...EDIT]);
    rmSync(team.launches[0].cwd, { recursive: true, force: true });
    await box.json("reopen 1");
    const { status } = await box.json("wait 1");
    expect(how === "held nothing new" ? status : (await box.json("land 1")).status).toBe("completed");
    await team.settled();
    expect([placesOf(team).length, readdirSync(dirname(placesOf(team)[0]))]).toEqual([1, []]);
  },
);

test("the worktree of a run whose supervisor was killed stays with its task, under another agent too", async ({
  box,
  team,
  expect,
}) => {
  withGit(box);
  team.agent("worker", [[{ write: "a" }, never]], WITH_MODEL);
  team.agent("heir", [["claim", { write: "a" }, "done"]], WITH_MODEL);
  const child = box.start(["ask", "worker:big", "Go", ...EDIT]);
  await team.reached("never");
  child.kill("SIGKILL");
  await box.run("wait 1");
  await box.json("reopen 1 --no-wake");
  await box.json("reassign 1 --to heir");
  await box.json("wait 1");
  await team.settled();
  expect(launched(team)).toEqual(["worker big", "heir null"]);
  expect(textOf(team.launches[0].cwd, "a")).toBe("worker\nheir\n");
});

test("a sent task keeps its model and its worktree through a retry, a question and a review", async ({
  box,
  team,
  expect,
}) => {
  withGit(box);
  const work = ["claim 1", { write: "a" }];
  team.agent(
    "worker",
    [
      [...work, crash],
      [...work, "question 1 --body Which"],
      [...work, "done 1"],
    ],
    WITH_MODEL,
  );
  team.agent("critic", [["review 1 --verdict changes --body More"], ["review 1 --verdict approve"]], WITH_MODEL);
  await sendTo(box, "worker", "--model big --land none --reviewer critic");
  await box.json("wait 1 --for input_required");
  await team.settled();
  await box.json("answer 1 --body That");
  await until(async () => (await team.task()).landing.hold === "waits", { timeout: 90_000 });
  await team.settled();
  expect(launched(team)).toEqual([
    "worker big",
    "worker big",
    "worker big",
    "critic null",
    "worker big",
    "critic null",
  ]);
  const [place, ...others] = placesOf(team);
  expect([isWorktree(box, place), others, textOf(place, "a")]).toEqual([
    true,
    [`${place}-review`],
    "worker\n".repeat(4),
  ]);
  expect(existsSync(join(box.project, "a"))).toBe(false);
  expect((await box.run("worktree path 1")).stdout).toBe(`${place}\n`);
  expect(await team.task()).toMatchObject({ options: { model: "big", worktree: true }, worktree: place });
  expect((await box.run("inbox")).stdout).toContain("ready to land");
  expect((await box.run("show 1")).stdout).toContain('model "big", worktree');
});

test("a journal written by hand chooses no folder as a worktree", async ({ box, team, expect }) => {
  withGit(box);
  team.agent("worker", [FINISH]);
  const elsewhere = box.repository("private-run-1-abcd");
  await sendTo(box, "worker", "--worktree --no-wake");
  const place = { project: "shop", workTree: box.project, permissions: "edit", chain: "run-90", depth: 1 };
  team.writeByHand([
    { type: "run.started", run: { id: "run-90", agent: "worker", ...place, items: [{ task: "1", seq: 0, to: null }] } },
    { type: "run.launched", run: "run-90", folder: elsewhere, level: "edit", worktree: elsewhere },
    { type: "run.ended", run: "run-90", summary: "ended", status: "failed" },
  ]);
  await box.json("wake worker");
  await team.settled();
  expect(placesOf(team).map((path) => isWorktree(box, path))).toEqual([true]);
});

test("with one slot, sent and dispatched work starts in the order in which it came", async ({ box, team, expect }) => {
  team.configure({ runs: { maxConcurrency: 1 } });
  team.agent("ann", [["claim", { gate: "go" }, "done"], FINISH], READER);
  team.agent("bob", [[{ say: "Done" }]], READER);
  team.agent("cy", [FINISH], READER);
  await team.send("ann");
  await team.reached("go");
  for (const name of ["ann", "bob", "cy", "bob", "ann"])
    await (name === "bob" ? box.json("dispatch bob Go") : team.send(name));
  team.open("go");
  await team.settled();
  const tasks = team.events.flatMap(({ type, run }) =>
    type === "run.started" ? [[run.id, run.job?.task ?? run.items.map(({ task }) => task).join()]] : [],
  );
  expect(team.launches.map(({ run }) => new Map(tasks).get(run))).toEqual(["1", "2", "3", "4", "5", "6"]);
});

test("a dispatched task waits for another without a process, and then gets its result", async ({
  box,
  team,
  expect,
}) => {
  team.agent("worker", [[{ say: "Done" }]], READER);
  await box.json("send --to human --subject First");
  const { runId: id } = await box.json("dispatch worker Go --after 1 --priority urgent");
  const unwanted = await box.run("dispatch worker Go --after 1");
  expect(unwanted.stdout).toContain("It starts after task 1.");
  expect((await box.run("ps")).stdout).toContain("waits for other tasks");
  await box.json("cancel 3");
  await team.settled();
  expect((await box.json("why 2")).reason).toContain(`After that, ${id} starts.`);
  expect(await box.json(["runs", "show", /run-\d+/.exec(unwanted.stdout)[0]])).toMatchObject({ status: "canceled" });
  for (const step of ["claim 1", "done 1 --result Measurements"]) await box.json(step);
  expect(await box.json("wait 2")).toMatchObject({ status: "completed", priority: "urgent", result: "Done" });
  expect(team.launches).toMatchObject([{ run: id, stdin: expect.stringContaining("Measurements") }]);
});

test("a dispatched task goes to its reviewer, and back to an agent that can only print", async ({
  box,
  team,
  expect,
}) => {
  team.agent("worker", [[{ say: "Draft" }], [{ say: "Final" }]], WITH_MODEL);
  team.agent("critic", [["review 1 --verdict changes --body Shorter"], ["review 1 --verdict approve"]], READER);
  await box.json("dispatch worker:big Go --reviewer critic");
  await until(async () => (await team.task()).status === "completed", { timeout: 90_000 });
  expect(launched(team)).toEqual(["worker big", "critic null", "worker big", "critic null"]);
  expect(team.launches[2].stdin).toMatch(/Draft.*Shorter/s);
  expect((await team.task()).result).toBe("Final");
});

test("a configured fallback serves an ask and a workflow's step, and passes over one that does not fit", async ({
  box,
  team,
  expect,
}) => {
  team.settings.agents.claude = { fallback: ["human", "absent", "writer", "heir"] };
  team.host("claude", [[init(), retry(429), never]]);
  team.agent("writer", [[{ say: "Wrote" }]]);
  team.agent("heir", [[{ say: "Done" }]], READER);
  expect(await team.ask(["claude:big", "Go"])).toMatchObject({
    text: "Done",
    fallback: { from: "claude", to: "heir" },
  });
  flow(box, [{ id: "one", agent: "claude", prompt: "Go" }]);
  expect(await runFlow(box)).toMatchObject({ exitCode: 0, result: "Done" });
  expect(launched(team)).toEqual(["claude big", "heir null", "claude null", "heir null"]);
});

test.for([
  ["a rate limit", [init(), limited], "RATE_LIMITED"],
  ["a code that it names", ["claim", crash], "AGENT_FAILED"],
])(
  "a sent task goes to its own fallback, with that one's model, after %s",
  async ([, script, fallbackOn], { box, team, expect }) => {
    team.host("claude", [script]);
    team.agent("heir", [FINISH], WITH_MODEL);
    await sendTo(box, "claude", `--model big --fallback heir:small --fallback-on ${fallbackOn}`);
    await team.settled();
    expect([launched(team), (await team.task()).status]).toEqual([["claude big", "heir small"], "completed"]);
  },
);

test("a sent task whose agent is not installed goes to its fallback, if it says so", async ({ box, team, expect }) => {
  team.agent("heir", [FINISH]);
  await sendTo(box, "claude", "--fallback heir --fallback-on NOT_INSTALLED");
  await team.settled();
  expect(await team.task()).toMatchObject({ to: "heir", status: "completed" });
});

test.for([
  ["tokens", "--max-tokens 100", [calls("Read", { input_tokens: 500, output_tokens: 1 }), never], "--max-tokens"],
  ["time", "--max-time 2", [never], "--max-time"],
  ["cost, by an earlier run", "--max-cost 0.2", ["claim", answers("Later")], "--max-cost"],
])(
  "a sent task that has used up its %s waits, and is not tried again",
  async ([, budget, script, flag], { box, team, expect }) => {
    team.host("claude", [[init(), ...script]]);
    await sendTo(box, "claude", budget);
    await team.settled();
    const { status, delivery } = await team.task();
    expect([status, delivery.waiting[0].reason]).toEqual(["pending", expect.stringContaining(`edit 1 ${flag} N`)]);
    expect(team.launches.length).toBeLessThan(2);
  },
);

test("a task with options gets a run beside an open session, whose hook says nothing of it", async ({
  box,
  team,
  expect,
}) => {
  team.host("claude", [[{ gate: "go" }, ...FINISH]]);
  await box.hook("claude", "UserPromptSubmit", "window");
  await sendTo(box, "claude", "--model big --offline");
  await team.reached("go");
  expect(JSON.stringify(await box.hook("claude", "PostToolUse", "window"))).not.toContain("Fix the cart");
  team.open("go");
  expect(await box.json("wait 1")).toMatchObject({ status: "completed" });
});

test("a session is told of a task with options for which no run can start", async ({ box, team, expect }) => {
  await box.hook("claude", "UserPromptSubmit", "window");
  await sendTo(box, "claude", "--model big --no-wake");
  const told = async () => JSON.stringify((await box.hook("claude", "PostToolUse", "window")) ?? "");
  expect(await told()).not.toContain("Fix the cart");
  await box.run("wake claude");
  await team.settled();
  expect(await told()).toContain("Fix the cart");
});

test.for([
  [{ to: "worker", model: "big" }, "does not support --model"],
  [{ to: "claude", model: "--flag" }, "cannot be the model"],
  [{ to: "claude", offline: true, fallback: ["worker"] }, "worker does not support --offline"],
  [{ to: "claude", account: "none" }, "has no account named"],
  [{ to: "claude", fallback: ["claude:small"] }, "named twice"],
  [{ to: "claude", maxCost: 0 }, "must be a number above 0"],
  [{ to: "human", worktree: true }, "The person is not run"],
  [{ worktree: true }, "need an agent"],
])("send refuses %j, and stores nothing", async ([request, message], { box, team, expect }) => {
  team.agent("worker", [FINISH]);
  const board = openBoard(box);
  await expect(board.call("human", send, { subject: "S", wake: false, ...request })).rejects.toThrow(message);
  expect(board.store.state.tasks.values()).toEqual([]);
});

test("the options survive an export, an import and the loss of board.json", async ({ box, team, expect }) => {
  team.agent("worker", [FINISH], WITH_MODEL);
  await sendTo(box, "worker", "--model big --max-time 600 --no-wake");
  const file = join(box.root, "backup.jsonl");
  await box.json(["export", file]);
  rmSync(box.data, { recursive: true });
  writeFileSync(`${file}.bad`, textOf(file).replace('"seconds":600', '"seconds":"long"'));
  expect((await box.run(["import", `${file}.bad`])).stderr).toContain("options");
  await box.json(["import", file]);
  rmSync(join(box.data, "board.json"), { force: true });
  await box.json("wake worker");
  await team.settled();
  expect(launched(team)).toEqual(["worker big"]);
});

test("a conversation that is handed off keeps its budget, and leaves its model behind", async ({
  box,
  team,
  expect,
}) => {
  team.agent("worker", [[crash]], WITH_MODEL);
  team.agent("heir", [[{ say: "Done" }]], WITH_MODEL);
  await team.ask(["worker:big", "Go", "--max-time", "600"]);
  await box.json("handoff 1 --to heir");
  await team.settled();
  expect(launched(team)).toEqual(["worker big", "heir null"]);
  expect(team.events.findLast(({ type }) => type === "run.started").run.job.budget).toEqual({ seconds: 600 });
});

test("a step that is tried again goes on in its worktree", async ({ box, team, expect }) => {
  withGit(box);
  team.agent(
    "worker",
    [
      [{ write: "a" }, crash],
      [{ write: "a" }, { say: "Done" }],
    ],
    READER,
  );
  flow(box, [{ id: "one", agent: "worker", prompt: "Go", permissions: "edit", worktree: true, retries: 1 }]);
  expect(await runFlow(box)).toMatchObject({ exitCode: 0 });
  expect(placesOf(team).map((place) => textOf(place, "a"))).toEqual(["worker\nworker\n"]);
});

test("a sent task whose courier was killed goes on in its worktree, and a cancel leaves its edits there", async ({
  box,
  team,
  expect,
}) => {
  withGit(box);
  team.agent("worker", [["claim", { write: "a" }, never]], WITH_MODEL);
  await sendTo(box, "worker", "--model big --worktree");
  await team.reached("never");
  process.kill(team.launches[0].courier, "SIGKILL");
  await until(async () => (await box.run("why 1")) && team.launches.length === 2, { timeout: 90_000 });
  await team.reached("never", 2);
  await box.json("cancel 1");
  await team.settled();
  expect(launched(team)).toEqual(["worker big", "worker big"]);
  expect(placesOf(team).map((place) => textOf(place, "a"))).toEqual(["worker\nworker\n"]);
  expect(await team.task()).toMatchObject({ status: "canceled", worktree: placesOf(team)[0] });
});

test("an ask that is suspended in the queue lets later work pass, and goes on when it is resumed", async ({
  box,
  team,
  expect,
  skip,
}) => {
  skip(process.platform !== "linux", "only Linux shows at once that a process is suspended");
  team.configure({ runs: { maxConcurrency: 1 } });
  team.agent("ann", [["claim", { gate: "go" }, "done"], FINISH], READER);
  team.agent("bob", [[{ say: "Done" }]], READER);
  await team.send("ann");
  await team.reached("go");
  const child = box.start("ask bob Go");
  await until(async () => (await box.json("ps")).runs.length === 2);
  child.kill("SIGSTOP");
  await team.send("ann");
  team.open("go");
  expect(await box.json("wait 3")).toMatchObject({ status: "completed" });
  child.kill("SIGCONT");
  expect((await child.ended).stdout).toBe("Done\n");
});
