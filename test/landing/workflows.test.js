import { expect } from "vitest";
import { LINES, test } from "./fixtures.js";

const fix = (job, ...flags) => ["fix", "coder", "--task", job, ...flags, "--", "node", "check.cjs"];

test("fix works in one worktree, and lands once its command passes", async ({ box, crew, shop, team }) => {
  shop.write({ "b.txt": "broken\n" });
  const job = crew.job(
    "c",
    ({ write }) => write({ tried: "1" }),
    ({ write, read }) => write({ "b.txt": read("tried") }),
  );
  expect(await box.run(fix(job))).toMatchObject({ code: 0, stderr: expect.stringContaining("It has landed") });
  expect([shop.read("b.txt"), shop.read("tried")]).toEqual(["1", "1"]);
  expect(crew.rounds("c").map(({ cwd }) => cwd.startsWith(crew.state))).toEqual([true, true]);
  await team.settled();
  expect(crew.worktrees).toEqual([]);
});

test("a snapshot from before a step can be gone back to once it has landed", async ({ box, crew, shop }) => {
  shop.write({ "b.txt": "broken\n" });
  await box.json([
    "fix",
    "coder",
    "--task",
    crew.job("c", ({ write }) => write({ "b.txt": "sound" })),
    "--snapshots",
    "--",
    "node",
    "check.cjs",
  ]);
  await box.json(["snapshot", "rollback", (await box.json("snapshot list")).snapshots.at(-1).id]);
  expect(shop.read("b.txt")).toBe("broken\n");
});

test("one that fails leaves the checkout untouched, and is resumed in the same worktree", async ({
  box,
  crew,
  shop,
  team,
}) => {
  const before = shop.write({ "b.txt": "broken\n" }).files();
  const job = crew.job(
    "c",
    ({ write }) => write({ tried: "1" }),
    ({ write }) => write({ "b.txt": "sound" }),
  );
  expect(await box.run(fix(job, "--max-attempts", "1"))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("The checkout is untouched"),
  });
  await team.settled();
  expect(shop.files()).toEqual(before);
  expect((await box.json("diff 1")).files).toMatchObject([{ path: "tried" }]);
  expect((await box.run("workflow resume 1")).code).toBe(0);
  expect([shop.read("b.txt"), shop.read("tried")]).toEqual(["sound", "1"]);
});

test("{{diff}} has only the workflow's edits, and the project's check still guards its landing", async ({
  box,
  crew,
  shop,
  team,
}) => {
  crew.check();
  const steps = [
    {
      id: "edit",
      agent: "coder",
      permissions: "edit",
      prompt: crew.job("e", ({ write, gate }) => [write({ "c.txt": "broken\n" }), gate("e")]),
    },
    { id: "look", after: "edit", agent: "critic", prompt: `${crew.job("l", ({ read }) => read("c.txt"))} {{diff}}` },
  ];
  const running = box.run(["workflow", "run", box.write("flow.json", JSON.stringify({ name: "flow", steps }))]);
  await team.reached("e");
  shop.write({ "a.txt": `${LINES}mine\n` });
  team.open("e");
  expect(await running).toMatchObject({ code: 1, stderr: expect.stringContaining("not ok: c.txt") });
  const [{ prompt, saw }] = crew.rounds("l");
  expect([saw, prompt.includes("+broken"), prompt.includes("mine"), shop.read("c.txt")]).toEqual([
    "broken\n",
    true,
    false,
    undefined,
  ]);
  expect((await box.json("workflow cancel 1")).status).toBe("canceled");
});
