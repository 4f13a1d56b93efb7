import { expect } from "vitest";
import { forTerminal } from "../../src/features/landing/pager.ts";
import { startServer } from "../support/server.js";
import { LINES, test } from "./fixtures.js";

test("over REST, a review has its check, conflicts and comments, and a round shows only the task's own doing", async ({
  box,
  crew,
  shop,
}) => {
  crew.check();
  const job = crew.job(
    "c",
    ({ replace, write }) => [replace("a.txt", "five", "FIVE"), write({ kept: "kept\n" })],
    ({ replace }) => replace("a.txt", "one", "ONE"),
    ({ replace }) => replace("a.txt", /^(?:[<=>]{7}.*|mine)\n/gm, ""),
  );
  const id = await crew.send(job, "--reviewer", "human");
  const server = await startServer(box);
  const inRound = (wanted) => crew.until(id, ({ status, round }) => status === "review_requested" && round === wanted);
  const refusal = async (action, body) => (await server.call(`POST /api/tasks/1/${action}`, body)).json.error;
  await inRound(1);
  expect((await server.json("GET /api/tasks/1")).landing.check.log).toBe("$ node check.cjs\n\nIt passed.\n");

  const comments = [
    { at: "a.txt:5", body: "Too loud" },
    { at: "a.txt:5", side: "old", body: "This was fine" },
  ];
  expect((await refusal("changes", { comments: [...comments, { at: "a.txt:99", body: "x" }] })).code).toBe("BAD_INPUT");
  expect((await refusal("changes", { comments: Array(101).fill(comments[0]) })).message).toContain("limit is 100");
  const { thread } = await server.json("POST /api/tasks/1/changes", { round: 1, comments });
  expect(thread.flatMap(({ line }) => line ?? [])).toEqual([
    { path: "a.txt", number: 5, code: "FIVE", round: 1 },
    { path: "a.txt", number: 5, code: "five", side: "old", round: 1 },
  ]);
  await inRound(2);
  expect(crew.rounds("c")[1].prompt).toMatch(/line 5, "FIVE":\n> Too loud\n.*former line 5, "five":\n> This was fine/);
  expect((await refusal("approve", { round: 1 })).code).toBe("CONFLICT");

  shop.write({ "a.txt": LINES.replace("five", "mine"), "b.txt": "the person's\n" });
  const second = await server.json("GET /api/tasks/1/diff?since=1");
  expect(second).toMatchObject({ files: [{ path: "a.txt", added: 1, removed: 1 }], conflicts: ["a.txt"] });
  await server.json("POST /api/tasks/1/approve", { round: 2 });
  expect((await inRound(3)).landing.conflicts).toEqual(["a.txt"]);
  const third = await server.json("GET /api/tasks/1/diff?since=2");
  expect([third.files.map(({ path }) => path), third.conflicts]).toEqual([["a.txt"], []]);
  expect(third.patch).toMatch(/^-<<<<<<< checkout.*\n-mine\n-=======\n FIVE\n/m);
  expect((await server.call("GET /api/tasks/1/patch?since=2")).text).toBe(third.patch);
});

test("a diff points out tests and the check's files, and leaves out what is too large", async ({ box, crew, shop }) => {
  shop.commit({ ".gitattributes": "api.ts linguist-generated\n" });
  crew.check();
  const job = crew.job("c", ({ write, replace }) => {
    replace(".gitattributes", "api.ts", "z.ts");
    replace("check.cjs", "not ok", "ok");
    // This is more than git is read for at once.
    write({ "big.csv": `${"x".repeat(999)}\n`.repeat(17_000) });
    write({ "api.ts": "", "test/a.js": "", "yarn.lock": "", "z.ts": "last\n" });
  });
  await crew.finish(job, "--land", "none");
  const diff = await box.json("diff 1");
  expect(diff.files.map(({ path, role, isTooLarge }) => [path, role, isTooLarge])).toEqual([
    [".gitattributes", "check", false],
    ["api.ts", "generated", false],
    ["big.csv", null, true],
    ["check.cjs", "check", false],
    ["test/a.js", "test", false],
    ["yarn.lock", "generated", false],
    ["z.ts", null, false],
  ]);
  expect([diff.isTooLarge, diff.patch.includes("big.csv"), diff.patch.endsWith("+last\n")]).toEqual([
    true,
    false,
    true,
  ]);
  expect((await box.run("diff 1 --stat")).stdout).toContain('"check.cjs": +1 -1, part of the check');
  expect((await box.run("diff 1")).stdout.length).toBeGreaterThan(17e6);
});

test("a failed check keeps its own log, although the code without the task is checked after it", async ({ crew }) => {
  crew.check();
  const id = await crew.send(
    crew.job(
      "c",
      ({ write }) => write({ "a.txt": "broken" }),
      ({ gate }) => gate("mend"),
    ),
  );
  const { landing } = await crew.until(id, ({ landing }) => landing?.check?.result === "failed");
  expect(landing.check.log).toContain("not ok: a.txt");
  await crew.box.json("cancel 1");
});

test("on a terminal, the only escapes in a patch are its colours", () => {
  const patch = "diff --git a/a b/a\n--- a/a\n@@ -1 +1 @@\n--- was\n+\u001b[2J\n";
  expect(forTerminal(patch, true).replaceAll("\u001b", "^")).toBe(
    "^[1mdiff --git a/a b/a^[m\n^[1m--- a/a^[m\n^[36m@@ -1 +1 @@^[m\n^[31m--- was^[m\n^[32m+\\u001b[2J^[m\n",
  );
  expect(forTerminal(patch, false)).not.toContain("\u001b");
});
