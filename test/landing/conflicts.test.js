import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Checkout } from "../worktree/repository.js";
import { LINES, said, test } from "./fixtures.js";

const says = (word) => `({ replace, gate }) => { replace("a.txt", "five", "${word}"); gate("${word}"); }`;
const keepsBoth = ({ read, replace }) => [read("a.txt"), replace("a.txt", /^[<=>]{7}.*\n/gm, "")][0];

test("a conflict is told early, goes back with markers, and takes no side", async ({ crew, shop, team }) => {
  const first = await crew.send(crew.job("left", says("left")));
  const second = await crew.send(crew.job("right", says("right"), keepsBoth));
  for (const [id, other] of [
    [first, second],
    [second, first],
  ])
    expect(said(await crew.until(id, (task) => said(task, "overlap")), "overlap")).toContain(
      `"a.txt", with task ${other}`,
    );
  team.open("left");
  await crew.wait(first);
  team.open("right");
  const task = await crew.wait(second);
  expect(said(task, "return")).toMatch(/conflicts in "a\.txt" with task 1/);
  expect(task.thread.filter(({ kind }) => kind === "overlap")).toHaveLength(1);
  expect(crew.rounds("right")[1].saw).toMatch(/<{7} checkout.*\nleft\n={7}\nright\n>{7} task/);
  expect(shop.read("a.txt")).toBe(LINES.replace("five", "left\nright"));
});

test("markers that are left never land, the checkout stays clean, and the queue goes on", async ({
  box,
  crew,
  shop,
  team,
}) => {
  const id = await crew.send(crew.job("lazy", says("lazy"), () => {}));
  await team.reached("lazy");
  shop.write({ "a.txt": LINES.replace("five", "mine") });
  team.open("lazy");
  const task = await crew.wait(id);
  expect(task.landing.hold).toBe("conflict");
  expect(shop.git("status", "--porcelain", "--ignored")).toBe(" M a.txt\n");
  expect(shop.read("a.txt")).toBe(LINES.replace("five", "mine"));
  expect((await crew.finish(crew.job("b", ({ write }) => write({ c: "c" })))).status).toBe("completed");

  new Checkout(box, (await box.run("worktree path 1")).stdout.trim()).write({ "a.txt": LINES.replace("five", "both") });
  await box.json("land 1");
  expect(shop.read("a.txt")).toBe(LINES.replace("five", "both"));
});

test("of those that conflict in one file, only the next is asked", async ({ crew, shop, team }) => {
  const slowly = `(tools) => { tools.gate("mending"); return (${keepsBoth})(tools); }`;
  const ids = [await crew.send(crew.job("x", says("x"), slowly)), await crew.send(crew.job("y", says("y"), keepsBoth))];
  await Promise.all([team.reached("x"), team.reached("y")]);
  shop.write({ "a.txt": LINES.replace("five", "mine") });
  team.open("x");
  await team.reached("mending");
  team.open("y");
  await crew.until(ids[1], () => team.events.some(({ type }) => type === "landing.queued"));
  team.open("mending");
  for (const id of ids) expect((await crew.wait(id)).thread.filter(({ kind }) => kind === "return")).toHaveLength(1);
  expect(shop.read("a.txt")).toBe(LINES.replace("five", "mine\nx\ny"));
});

test("a binary file and one that the person has deleted go back with both sides", async ({ crew, shop, team }) => {
  shop.commit({ "logo.bin": "\0old" });
  const edit = ({ write, gate }) => [write({ "logo.bin": "\0task", "b.txt": "edited\n" }), gate("edited")];
  const id = await crew.send(
    crew.job("c", edit, ({ read, require }) => {
      const saw = ["logo.bin", "logo.bin~task", "b.txt", "b.txt~task"].map((name) => read(name) ?? null);
      for (const name of ["logo.bin", "b.txt"]) require("node:fs").renameSync(`${name}~task`, name);
      return saw;
    }),
  );
  await team.reached("edited");
  rmSync(shop.write({ "logo.bin": "\0mine" }).path("b.txt"));
  team.open("edited");
  expect((await crew.wait(id)).status).toBe("completed");
  expect(crew.rounds("c")[1].saw).toEqual(["\0mine", "\0task", null, "edited\n"]);
});

test.for([
  [
    "another branch",
    (shop) => shop.git("switch", "-qc", "other"),
    (shop) => shop.git("switch", "-q", "main"),
    "branch",
  ],
  [
    "a rebase",
    (shop) => expect(() => shop.commit({ c: "" }).git("rebase", "--exec", "false", "HEAD~1")).toThrow(),
    (shop) => shop.git("rebase", "--continue"),
    "busy",
  ],
])(
  "it is held while the person is in %s, and lands once they are back",
  async ([, leave, back, hold], { crew, shop, team }) => {
    const id = await crew.send(crew.job("x", says("x")));
    await team.reached("x");
    leave(shop);
    const before = shop.gitState();
    team.open("x");
    expect((await crew.wait(id)).landing.hold).toBe(hold);
    expect([shop.read("a.txt"), shop.gitState()]).toEqual([LINES, before]);
    back(shop);
    await team.settled();
    expect(shop.read("a.txt")).toContain("x\n");
  },
);

test("land --here takes it to the branch that the person is on", async ({ box, crew, shop, team }) => {
  const id = await crew.send(crew.job("x", says("x")), "--land", "commit");
  await team.reached("x");
  shop.git("switch", "-qc", "other");
  team.open("x");
  await crew.wait(id);
  expect((await box.json("land 1 --here")).landing.landed.branch).toBe("other");
  expect(shop.git("log", "--format=%s", "main")).toBe("Work\n");
});

test("it follows a repository that has moved", async ({ box, crew, shop }) => {
  await crew.finish(
    crew.job("c", ({ write }) => write({ c: "c" })),
    "--land",
    "none",
  );
  const moved = new Checkout(box, join(box.root, "moved"));
  renameSync(shop.root, moved.root);
  expect(await box.json("land 1", { cwd: moved.root })).toMatchObject({ status: "completed" });
  expect(moved.read("c")).toBe("c");
});

test("a task that is canceled during its check never lands, and keeps its diff", async ({ box, crew, shop, team }) => {
  const started = join(box.root, "started");
  crew.set({ check: `node -e 'fs.writeFileSync(${JSON.stringify(started)}, ""); setInterval(() => {}, 1000)'` });
  const id = await crew.send(crew.job("c", ({ write }) => write({ c: "c\n" })));
  await crew.until(id, () => new Checkout(box, box.root).read("started") === "");
  await box.json("cancel 1");
  await box.json("worktree remove 1");
  await team.settled();
  expect([shop.read("c"), (await team.task()).status]).toEqual([undefined, "canceled"]);
  expect((await box.run("diff 1")).stdout).toContain("+c\n");
});

test("an ignored file of the person's is never overwritten", async ({ crew, shop, team }) => {
  const id = await crew.send(
    crew.job(
      "c",
      ({ write, gate }) => [write({ ".gitignore": "", "x.log": "task\n" }), gate("c")],
      ({ read }) => read("x.log"),
    ),
  );
  await team.reached("c");
  shop.write({ "x.log": "mine\n" });
  team.open("c");
  expect(said(await crew.wait(id), "return")).toContain('conflict in "x.log"');
  expect(crew.rounds("c")[1].saw).toMatch(/mine[\s\S]*task/);
  expect(shop.read("x.log")).toBe("mine\n");
});

test("a forged journal can land nothing outside a known checkout", async ({ box, crew, shop, team }) => {
  const other = new Checkout(box, box.folder("other")).init().commit({ "a.txt": LINES });
  await crew.finish(
    crew.job("c", ({ write }) => write({ c: "c" })),
    "--land",
    "none",
  );
  await team.settled();
  team.writeByHand([{ type: "task.rehomed", task: "1", workTree: other.root }]);
  await box.json("land 1");
  expect([other.read("c"), shop.read("c")]).toEqual([undefined, "c"]);
});
