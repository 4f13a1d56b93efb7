import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test as crewTest } from "../landing/fixtures.js";
import { test } from "../support/fixtures.js";

const lines = (...all) => `${all.join("\n")}\n`;
const standing = async (box) =>
  (await box.json("board")).tasks
    .map(({ id, subject, to, blockedBy }) => `${id} ${subject} ${to} [${blockedBy}]`)
    .sort();

crewTest(
  "a checklist waits for `wake`, then lands by itself in order, and the report says so",
  async ({ box, team, crew, shop }) => {
    crew.check();
    const first = crew.job("first", ({ write }) => write({ "c.txt": "1\n2\n" }));
    const second = crew.job("second", ({ read, replace }) => replace("a.txt", "one\n", read("c.txt")));
    const plan = box.write("PLAN.md", lines(`- [ ] ${first}`, "  With care", "- [x] Old", `- [ ] ${second}`));
    const { stdout } = await box.run(["import", plan, "--to", "coder", "--in-order"]);
    expect(stdout).toMatch(
      /2 "job-second" for coder, after task 1\nLeft out: 1 ticked item.\n.*\nNext: agentbridge wake coder\n$/,
    );
    await team.settled();
    expect(crew.rounds("first")).toEqual([]);

    await box.json("wake coder");
    expect((await crew.wait("2")).status).toBe("completed");
    await team.settled();
    expect(crew.rounds("first")).toMatchObject([{ prompt: expect.stringContaining("> With care") }]);
    expect(crew.rounds("first")[0].cwd).not.toBe(box.project);
    expect(shop.git("diff", "--numstat").trim()).toBe("2\t1\ta.txt");

    await box.json("clean --all");
    const report = await box.json("report");
    const facts = { check: { result: "passed" }, cost: { runs: 1, costUsd: null, runsWithoutCost: 1, tokens: null } };
    expect(report.landed).toMatchObject([
      { id: "1", size: { files: 1, added: 2, removed: 0 }, ...facts },
      { id: "2", size: { files: 1, added: 2, removed: 1 }, ...facts },
    ]);
    expect((await box.run("report")).stdout).toContain(
      '2 "job-second", coder: 1 file, +2 -1; "node check.cjs" passed; cost unknown\n',
    );
    expect(await box.json(["import", plan, "--to", "coder", "--in-order"])).toMatchObject({
      tasks: 0,
      known: [{}, {}],
    });
  },
);

test("an edited checklist doubles nothing, keeps what `edit` has changed, and names what it leaves", async ({
  box,
}) => {
  const plan = box.write(
    "shop/PLAN.md",
    lines("- [ ] Add a crat", "- [ ] Price it", "- [ ] Ship it", "- [ ] Tell all"),
  );
  await box.json("import PLAN.md --in-order");
  await box.json(["edit", "3", "--subject", "Ship it today"]);
  const edited = lines("Intro", "", "- [ ] Add a cart", "  Small", "- [x] Price it", "- [ ] Test it", "- [ ] Ship it");
  box.write(plan, edited);
  const again = ["import", "PLAN.md", "--in-order", "--to", "codex"];
  const journal = box.read("activity.jsonl");
  expect((await box.run([...again, "--dry-run"])).stdout).toContain("Would import 1 task");
  expect(box.read("activity.jsonl")).toBe(journal);

  const { stdout } = await box.run(again);
  expect(stdout).toContain('Task 1 is line 3, "Add a cart": changed its subject, body, assignee.');
  expect(stdout).toContain("Ticked now, but still open: task 2.");
  expect(stdout).toContain("No longer in the list, but still open: task 4.");
  expect(stdout).toContain('Line 1 is in no task: "Intro"');
  const expected = [
    "1 Add a cart codex []",
    "2 Price it null [1]",
    "3 Ship it today codex [5]",
    "4 Tell all null [3]",
    "5 Test it codex [1]",
  ];
  expect(await standing(box)).toEqual(expected);

  const stored = box.read("activity.jsonl");
  await box.json(again);
  expect(box.read("activity.jsonl")).toBe(stored);
  renameSync(plan, join(box.project, "TODO.md"));
  await box.json("import TODO.md --in-order");
  await box.json("import -", { input: edited });
  expect(await standing(box)).toEqual(expected);
  box.write("shop/OTHER.md", "- [ ] Ship it\n");
  expect((await box.json("import OTHER.md")).tasks).toBe(1);
});

test("issues are known by their links, also on a board that an export has made", async ({ box }) => {
  const issue = (number, more) => ({
    number,
    title: `Bug ${number}`,
    url: `https://github.com/a/b/issues/${number}`,
    body: "",
    ...more,
  });
  const input = (...issues) => ({ input: JSON.stringify(issues) });
  await box.json("import - --to codex --priority urgent", input(issue(7), issue(8, { state: "CLOSED" })));
  expect(await box.json("show 1")).toMatchObject({
    priority: "urgent",
    origin: { source: "github", id: issue(7).url },
  });

  const env = { AGENTBRIDGE_HOME: join(box.root, "other") };
  await box.json("import -", { env, input: (await box.run("export -")).stdout });
  const again = await box.json("import -", { env, ...input(issue(9), issue(7, { title: "Renamed" })) });
  expect(again).toMatchObject({ added: [{ id: "2" }], known: [{ id: "1", changed: ["subject"] }] });
});

test("what cannot be imported is refused with its cause", async ({ box }) => {
  const refusal = async (input, flags = "") => (await box.run(`import -${flags}`, { input })).stderr;
  expect(await refusal("# Plan\n- Add a cart\n")).toContain(
    'no item of a checklist. Line 2, "- Add a cart", is none: it has no box',
  );
  expect(await refusal("- [ ] a\n".repeat(1001))).toContain("1001 tasks; the limit is 1,000");
  expect(await refusal(`- [ ] a\n  ${"x".repeat(600_000)}`)).toContain("line 1: its text is over the limit");
  expect(await refusal("- [ ] a", " --permissions full")).toContain("above the ceiling");
  const bead = JSON.stringify({ id: "bd-1", title: "A", created_at: "2026-01-01T00:00:00Z" });
  expect(await refusal(bead, " --to codex")).toContain("keep their own assignees");
  expect((await box.json("board --all")).total).toBe(0);
});
