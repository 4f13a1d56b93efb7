import { expect } from "vitest";
import { inClaude } from "../support/fixtures.js";
import { Checkout } from "../worktree/repository.js";
import { LINES, said, test } from "./fixtures.js";

test("a reviewer gets the diff, the check and the code, and its line comment reaches the author", async ({
  crew,
  shop,
}) => {
  crew.check();
  const review = (verdict) => `({ bridge, read, write }) => {
    write({ scribble: "" });
    bridge("comment", "1", "--at", "a.txt:5", "--body", "Too loud");
    bridge("review", "1", "--verdict", "${verdict}", "--body", "See the line");
    return read("a.txt");
  }`;
  const edit = (from, to) => `({ replace }) => replace("a.txt", "${from}", "${to}")`;
  const job = crew.job("c", edit("five", "FIVE"), review("changes"), edit("FIVE", "Five"), review("approve"));
  expect((await crew.finish(job, "--reviewer", "critic")).status).toBe("completed");
  const [, firstLook, second, secondLook] = crew.rounds("c");
  expect(firstLook.prompt).toMatch(/"node check.cjs" passed[\s\S]*> -five\n> \+FIVE/);
  expect([firstLook.saw, secondLook.saw]).toEqual([LINES.replace("five", "FIVE"), LINES.replace("five", "Five")]);
  expect(second.prompt).toMatch(/critic commented on "a\.txt" line 5, "FIVE":\n> Too loud/);
  expect([shop.read("a.txt"), shop.read("scribble")]).toEqual([LINES.replace("five", "Five"), undefined]);
});

test("what lands is what was approved, and a resolved conflict is reviewed again", async ({ box, crew, shop }) => {
  const resolve = ({ replace }) => replace("a.txt", /^[<=>]{7}.*\n/gm, "");
  const id = await crew.send(
    crew.job("c", ({ replace }) => replace("a.txt", "five", "task"), resolve),
    "--reviewer",
    "human",
  );
  const { worktree } = await crew.wait(id);
  expect((await box.run("show 1")).stdout).toContain("Your choice: read the change (`agentbridge diff 1`), approve it");
  shop.write({ "a.txt": LINES.replace("five", "mine") });
  await box.json("review 1 --verdict approve");
  await crew.until(id, ({ status, landing }) => status === "review_requested" && landing.round === 2);
  expect(shop.read("a.txt")).toBe(LINES.replace("five", "mine"));

  new Checkout(box, worktree).write({ sneaked: "in" });
  await box.json("review 1 --verdict approve --round 2");
  expect((await crew.wait(id)).status).toBe("completed");
  expect([shop.read("a.txt"), shop.read("sneaked")]).toEqual([LINES.replace("five", "mine\ntask"), undefined]);
  expect(said(await crew.until(id, (task) => said(task, "worktree")), "worktree")).toContain(
    "edited after the hand-in",
  );
});

test("work in the checkout is not shown as landed while it is open", async ({ box, crew, shop }) => {
  crew.check();
  await box.json("send pi Cart --reviewer human --no-wake");
  await box.json("claim 1 --as pi");
  shop.write({ "a.txt": "new\n" });
  await box.json("done 1 Ready --as pi");
  await box.json("wait 1");
  expect((await box.run("show 1")).stdout).not.toContain("Landed:");
  await box.json("review 1 approve");
  expect((await box.run("wait 1")).stdout).toContain("Landed: it was done in the checkout");
});

test.for([
  ["nowhere.txt:1", "has no file"],
  ["a.txt:99", "only 9 lines"],
  ["a.txt", "FILE:LINE"],
])("a comment at %s is refused", async ([at, words], { box, crew }) => {
  await crew.finish(
    crew.job("c", ({ write }) => write({ c: "" })),
    "--land",
    "none",
  );
  expect((await box.run(`comment 1 --at ${at} --body x`)).stderr).toContain(words);
});

test("in place, an approval covers added files too", async ({ box, crew, shop, team }) => {
  await box.json("send --to claude --subject x --no-wake --reviewer human");
  await box.json("claim 1 --as claude");
  shop.write({ "a.txt": "edited\n" });
  await box.json("done 1 --as claude --result x");
  await team.settled();
  shop.write({ later: "" });
  expect((await box.run("review 1 --verdict approve")).stderr).toContain(
    '1 file changed after it was handed in: "later"',
  );
  expect(crew.worktrees).toEqual([]);
});

test("a window's diff begins at its claim, and leaves out others' edits and what has landed since", async ({
  box,
  crew,
  shop,
  team,
}) => {
  const edit = (session, name) => {
    shop.write({ [name]: `${session}\n` });
    const fields = { tool_name: "Write", tool_input: { file_path: shop.path(name) } };
    return Promise.all(["PreToolUse", "PostToolUse"].map((event) => box.hook("claude", event, session, { fields })));
  };
  shop.write({ before: "mine\n" });
  await box.pastTick();
  for (const session of ["own", "other"]) await box.hook("claude", "SessionStart", session);
  await box.json("send --to claude --subject x --no-wake");
  await box.json("claim 1", { env: inClaude("own") });
  await team.settled();
  await edit("own", "a.txt");
  await edit("other", "b.txt");
  await crew.finish(crew.job("c", ({ write }) => write({ landed: "" })));
  await box.json("fail 1 --body Stuck", { env: inClaude("own") });
  await team.settled();
  shop.write({ after: "mine\n" });
  expect((await box.json("diff 1")).files.map(({ path }) => path)).toEqual(["a.txt"]);
});

test("a window in another worktree hands in a change that waits for land", async ({ box, crew, shop }) => {
  const side = new Checkout(box, `${shop.root}-side`);
  shop.git("worktree", "add", "-q", side.root);
  await box.json("send --to claude --subject x --no-wake");
  await box.json("claim 1 --as claude", { cwd: side.root });
  side.commit({ c: "c\n" }).write({ d: "d\n" });
  await box.json("done 1 --as claude --result x", { cwd: side.root });
  expect((await crew.wait("1")).landing.hold).toBe("waits");
  await box.json("land 1");
  expect([shop.read("c"), shop.read("d"), side.read("d")]).toEqual(["c\n", "d\n", "d\n"]);
});

test("a run's edit of the checkout is refused with the right path, and it hears of a conflict in mid-turn", async ({
  box,
  crew,
  shop,
  team,
}) => {
  const hook = `(event, path) => require("node:child_process").spawnSync("agentbridge", ["hook", "claude", "--as", "coder"], { encoding: "utf8", input: JSON.stringify({
    session_id: "s", cwd: process.cwd(), hook_event_name: event, tool_name: "Write", tool_input: { file_path: path } }) }).stdout`;
  const job = crew.job(
    "c",
    `({ replace, gate, require }) => {
    replace("a.txt", "five", "c");
    gate("warned");
    return [(${hook})("PreToolUse", ${JSON.stringify(shop.path("a.txt"))}), (${hook})("PostToolUse", "a.txt"), (${hook})("PostToolUse", "a.txt")];
  }`,
  );
  const { taskId } = await box.json(["dispatch", "coder", job, "--permissions", "edit", "--worktree"]);
  await crew.send(
    crew.job("d", ({ replace, gate }) => [replace("a.txt", "five", "d"), gate("warned")]),
    "--land",
    "none",
  );
  await crew.until(taskId, (task) => said(task, "overlap"));
  team.open("warned");
  await crew.wait(taskId);
  const [{ saw, cwd }] = crew.rounds("c");
  expect(JSON.parse(saw[0]).hookSpecificOutput).toMatchObject({
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining(`${cwd}/a.txt`),
  });
  expect(saw.slice(1)).toEqual([expect.stringContaining("conflict with another task"), ""]);
});
