import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import { LINES, said, test } from "./fixtures.js";

const editTop = ({ replace, write }) => {
  replace("a.txt", "one", "ONE");
  write({ "new/c.txt": "new\n" });
};

test("a task starts from the checkout as it is, and lands around the person's edits", async ({
  box,
  crew,
  shop,
  team,
}) => {
  shop.write({ "b.txt": `${LINES}staged\n` }).git("add", "b.txt");
  shop.write({ draft: "untracked\n", ".env": "A=1\n" });
  const before = shop.gitState();
  const job = crew.job("top", ({ read, replace, gate, git, env }) => {
    const saw = [read("b.txt"), read("draft"), read(".env"), git("status", "--porcelain"), env.AGENTBRIDGE_PORT];
    replace("a.txt", "one", "ONE");
    gate("edited");
    return saw;
  });
  const id = await crew.send(job);
  await team.reached("edited");
  expect(shop.read("a.txt")).toBe(LINES);
  expect((await box.run(["diff", id])).stdout).toContain("-one\n+ONE\n");
  shop.write({ "a.txt": LINES.replace("nine", "NINE") });
  team.open("edited");

  const task = await crew.wait(id);
  expect(task).toMatchObject({ status: "completed", result: "Did top.", changedFiles: ["a.txt"] });
  expect(task.landing.landed.mode).toBe("files");
  expect(shop.read("a.txt")).toBe(LINES.replace("one", "ONE").replace("nine", "NINE"));
  expect(shop.gitState()).toEqual(before);
  const [{ saw, cwd }] = crew.rounds("top");
  expect(saw).toEqual([`${LINES}staged\n`, "untracked\n", "A=1\n", " M b.txt\n?? draft\n", "21000"]);
  expect(cwd.startsWith(crew.state)).toBe(true);
  expect(crew.rounds("top")[0].prompt).toContain("must not use git stash");
  await team.settled();
  expect(crew.worktrees).toEqual([]);
  expect(shop.git("worktree", "list").trim().split("\n")).toHaveLength(1);
});

test("four tasks for one name run at once, each with ports of its own, and the fifth waits", async ({
  crew,
  shop,
  team,
}) => {
  const ids = [];
  for (const name of "vwxyz") {
    const work = `({ write, gate, env }) => { write({ "${name}": "${name}" }); gate("all"); return env.AGENTBRIDGE_PORT; }`;
    ids.push(await crew.send(crew.job(name, work)));
  }
  await team.reached("all", 4);
  expect((await team.task(ids[4])).status).toBe("pending");
  team.open("all");
  for (const id of ids) expect((await crew.wait(id)).status).toBe("completed");
  expect([..."vwxyz"].map((name) => shop.read(name))).toEqual([..."vwxyz"]);
  expect(new Set([..."vwxy"].map((name) => crew.rounds(name)[0].saw)).size).toBe(4);
});

test("commit makes one commit without the person's work, and moves the files along", async ({ box, crew, shop }) => {
  shop.write({ "a.txt": LINES.replace("nine", "NINE"), "b.txt": "staged\n", draft: "mine\n" }).git("add", "b.txt");
  const { landing } = await crew.finish(crew.job("top", editTop), "--land", "commit");
  expect(landing.landed).toEqual({ mode: "commit", branch: "main", commit: shop.git("rev-parse", "HEAD").trim() });
  expect(shop.git("show", "--format=%s|%an", "--name-only")).toBe("job-top|Person\n\na.txt\nnew/c.txt\n");
  expect(shop.git("show", "HEAD:a.txt")).toBe(LINES.replace("one", "ONE"));
  expect(shop.read("a.txt")).toBe(LINES.replace("one", "ONE").replace("nine", "NINE"));
  expect(shop.git("status", "--porcelain")).toBe(" M a.txt\nM  b.txt\n?? draft\n");

  expect((await box.run("undo 1")).code).toBe(0);
  expect(shop.git("diff", "HEAD~2", "HEAD")).toBe("");
  expect(shop.read("a.txt")).toBe(LINES.replace("nine", "NINE"));
  expect(shop.git("status", "--porcelain")).toBe(" M a.txt\nM  b.txt\n?? draft\n");
});

test("a change that builds on uncommitted work makes no commit, and can still land as files", async ({
  box,
  crew,
  shop,
}) => {
  shop.write({ "a.txt": LINES.replace("one", "one, mine") });
  const task = await crew.finish(crew.job("top", editTop), "--land", "commit");
  expect(said(task, "held")).toMatch(/builds on uncommitted work.*"a\.txt"/);
  expect(await box.json("land 1 --mode files")).toMatchObject({ status: "completed" });
  expect(shop.read("a.txt")).toBe(LINES.replace("one", "ONE, mine"));
  expect(shop.git("rev-list", "--count", "HEAD")).toBe("1\n");
});

test("branch leaves a checked branch and an untouched checkout, and a follower builds on it", async ({
  box,
  crew,
  shop,
}) => {
  crew.check();
  const before = shop.files();
  await crew.send(crew.job("top", editTop), "--land", "branch");
  const follow = crew.job("next", ({ replace }) => replace("new/c.txt", "new", "newer"));
  const next = await crew.finish(follow, "--land", "branch", "--after", "1");
  expect(next.landing).toMatchObject({ check: { result: "passed" }, landed: { branch: "agentbridge/2-job-next" } });
  expect(shop.git("log", "--format=%s", "agentbridge/2-job-next")).toBe("job-next\njob-top\nWork\n");
  expect(shop.git("show", "agentbridge/2-job-next:new/c.txt")).toBe("newer\n");
  expect(shop.files()).toEqual(before);
  await box.json("undo 2");
  expect(shop.git("branch", "--format=%(refname:short)")).toBe("agentbridge/1-job-top\nmain\n");
});

test("none waits for land, its patch applies, and a follower waits with it", async ({ box, crew, shop, team }) => {
  const task = await crew.finish(crew.job("top", editTop), "--land", "none");
  expect(task).toMatchObject({ status: "landing", landing: { hold: "waits" } });
  expect((await box.run("why 1")).stdout).toContain("agentbridge land 1");
  const follower = await crew.send(
    crew.job("next", ({ read }) => read("new/c.txt")),
    "--after",
    "1",
  );
  await team.settled();
  expect([shop.read("a.txt"), crew.rounds("next")]).toEqual([LINES, []]);

  const { stdout: input } = await box.run("diff 1");
  execFileSync("git", ["apply", "--check"], { cwd: shop.root, input, env: box.env });
  expect((await box.run("diff 1 --stat")).stdout).toContain(
    '2 files: +2 -1\n"a.txt": +1 -1\n"new/c.txt" (added): +1 -0\n',
  );
  expect((await box.run("land 1")).stdout).toContain("It has landed as uncommitted edits");
  expect(said(await crew.wait(follower), "landed")).toBe("No file has changed.");
  expect(crew.rounds("next")[0].saw).toBe("new\n");
});

test.for([
  ["--in-place", ["--in-place"], {}],
  ["the project's setting", [], { inPlace: true }],
])(
  "with %s a run edits the checkout, and has a diff all the same",
  async ([, flags, settings], { box, crew, shop, team }) => {
    crew.set(settings);
    shop.write({ "b.txt": "mine, from before\n" });
    expect((await crew.finish(crew.job("top", editTop), ...flags)).status).toBe("completed");
    await team.settled();
    expect(crew.rounds("top")[0].cwd).toBe(shop.root);
    expect((await box.json("diff 1")).files.map(({ path }) => path)).toEqual(["a.txt", "new/c.txt"]);
    expect((await box.run("undo 1")).stderr).toContain("undo 1 --force");
    await box.json("undo 1 --force");
    expect([shop.read("a.txt"), shop.read("b.txt"), shop.read("new/c.txt")]).toEqual([
      LINES,
      "mine, from before\n",
      undefined,
    ]);
  },
);

test("clean archives a task only once its change has been recorded", async ({ box, crew: _, shop }) => {
  // A sandboxed command starts no courier, so the work is still to do when `clean` comes.
  const sandboxed = { env: { CODEX_SANDBOX: "seatbelt" } };
  await box.json("send --as claude --to codex --subject Edit --no-wake");
  await box.json("claim 1 --as codex", sandboxed);
  shop.write({ "c.txt": "new\n" });
  await box.json("done 1 --as codex --no-wake", sandboxed);
  expect((await box.json("clean --all", sandboxed)).tasks).toEqual([]);
  expect((await box.json("clean --all")).tasks).toMatchObject([{ id: "1" }]);
  expect((await box.json("diff 1")).files.map(({ path }) => path)).toEqual(["c.txt"]);
});

test("a task whose own run has started is not said to wait for room", async ({ box, crew: _, team }) => {
  team.agent("slow", [[{ gate: "started" }]]);
  await team.send("slow");
  await team.reached("started");
  expect((await box.run("why 1")).stdout).toMatch(/run-\d+ has it in its prompt/);
});

test("ask edits in place, dispatch lands by itself, and with --worktree either waits", async ({
  box,
  crew,
  shop,
  team,
}) => {
  const job = (name) => [crew.job(name, `({ write }) => write({ "${name}": "${name}" })`), "--permissions", "edit"];
  await team.ask(["coder", ...job("asked")]);
  expect(crew.rounds("asked")[0].cwd).toBe(shop.root);
  expect((await box.json("diff 1")).files).toMatchObject([{ path: "asked", change: "added" }]);

  const { taskId } = await box.json(["dispatch", "coder", ...job("sent")]);
  expect((await crew.wait(taskId)).landing.landed.mode).toBe("files");
  expect([shop.read("sent"), crew.rounds("sent")[0].cwd === shop.root]).toEqual(["sent", false]);

  for (const verb of ["ask", "dispatch"]) {
    const { taskId } = await box.json([verb, "coder", ...job(verb), "--worktree"]);
    expect((await crew.wait(taskId)).landing.hold).toBe("waits");
    expect(shop.read(verb)).toBeUndefined();
  }
  expect((await team.ask(["coder", ...job("now"), "--land", "files"])).stderr).toContain("It has landed");
  expect(shop.read("now")).toBe("now");
});

test("a fan-out that may edit gives each agent a worktree, and lands none", async ({ box, crew, shop }) => {
  const { results } = await box.json(["fanout", "coder,critic", crew.job("top", editTop), "--permissions", "edit"]);
  for (const { taskId } of results) expect((await crew.wait(taskId)).landing.hold).toBe("waits");
  expect([shop.read("a.txt"), crew.worktrees.length]).toEqual([LINES, 2]);
});

test("a conversation that is handed off takes its worktree along, and lands all of it", async ({
  box,
  crew,
  shop,
  team,
}) => {
  const job = crew.job("top", ({ write, read }) => {
    if (read("half")) return write({ rest: "2" });
    write({ half: "1" });
    process.exit(1);
  });
  const { runId } = await box.json(["dispatch", "coder", job, "--permissions", "edit"]);
  expect((await crew.wait("1")).status).toBe("failed");
  await box.json(["handoff", runId, "--to", "critic"]);
  expect((await crew.wait("2")).status).toBe("completed");
  expect([shop.read("half"), shop.read("rest")]).toEqual(["1", "2"]);
  await team.settled();
  expect((await box.json("worktree list")).worktrees).toEqual([]);
  expect((await box.run("land 1")).stderr).toContain("no change that is still to land");
});

test("undo takes back one task, and changes nothing where that conflicts", async ({ box, crew, shop }) => {
  await crew.finish(crew.job("top", editTop));
  await crew.finish(crew.job("end", ({ replace }) => replace("a.txt", "nine", "NINE")));
  shop.write({ "a.txt": shop.read("a.txt").replace("five", "mine") });
  expect(await box.json("undo 1")).toMatchObject({ status: "canceled" });
  expect([shop.read("a.txt"), shop.read("new/c.txt")]).toEqual([
    LINES.replace("five", "mine").replace("nine", "NINE"),
    undefined,
  ]);

  shop.write({ "a.txt": shop.read("a.txt").replace("NINE", "NINE, mine") });
  const before = shop.files();
  expect(await box.run("undo 2")).toMatchObject({
    code: 4,
    stderr: expect.stringContaining('"a.txt" have been edited since'),
  });
  expect(shop.files()).toEqual(before);
  // The command has said so itself.
  expect((await box.json("report")).needs).toEqual([]);
  expect(await box.json("land 1")).toMatchObject({ status: "completed" });
  expect(shop.read("new/c.txt")).toBe("new\n");
});

test.for([
  ["--in-place --worktree", "does not go with --worktree"],
  ["--in-place --land commit", "does not go with --land"],
  ["--permissions plan --land commit", "nothing is changed"],
  ["--check a&&b", "without a shell"],
  ["--land sideways", "files, commit, branch"],
])("send %s is refused, and nothing is stored", async ([flags, words], { box, crew }) => {
  expect((await box.run(`send --to coder --subject x ${flags}`)).stderr).toContain(words);
  expect([(await box.json("board")).total, crew.worktrees]).toEqual([0, []]);
});
