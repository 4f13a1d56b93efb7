import { expect } from "vitest";
import { test as base, LINES } from "../landing/fixtures.js";
import { askingAgent } from "../support/asking.js";
import { Terminal } from "../tui/terminal.js";

const test = base.extend({
  terminal: async ({ box, team: _ }, use) => {
    const terminal = new Terminal(box);
    await use(terminal);
    await terminal.close();
  },
});

test("a change goes from its hand-in through a line comment and a second round to landing and undo", async ({
  box,
  crew,
  shop,
  terminal,
}) => {
  crew.check();
  const job = crew.job(
    "c",
    ({ replace, write }) => [replace("a.txt", "five", "FIVE"), write({ "b.test.js": "// \u001b]2;owned\u0007\n" })],
    ({ replace }) => replace("a.txt", "FIVE", "Five"),
    ({ replace }) => replace("a.txt", "Five", "Fifth"),
  );
  await crew.send(job, "--reviewer", "human");
  await terminal.open();
  await terminal.shows(/› approval +1 /, /shop · on \w+ · /, '2 files +2 -1 · "node check.cjs" passed');
  await terminal.keys("v");
  await terminal.shows("Task 1, round 1", /› a.txt +\+1 -1/, /b.test.js +\+1 -0 · a test/);
  await terminal.keys("l");
  await terminal.shows("$ node check.cjs", "It passed.");
  await terminal.keys("p");
  await terminal.shows("1 + // \\u001b]2;owned\\u0007");
  await terminal.keys("p", "j", "c", "Too loud", "Enter");
  await terminal.shows(/› 5 \+ FIVE.*\n│ +┃ human.*\n│ +┃ Too loud/);
  await terminal.keys("b", "Enter");
  await terminal.shows(/› approval +1 /, "round 2");
  expect(crew.rounds("c")[1].prompt).toContain('human commented on "a.txt" line 5, "FIVE":\n> Too loud');

  await terminal.keys("v", "s", "Enter");
  await terminal.shows("round 2 since 1", "5 - FIVE", "5 + Five", "1/1");
  await box.json("review 1 --verdict changes --round 2 --body Elsewhere");
  await crew.until("1", ({ status, round }) => status === "review_requested" && round === 3);
  await terminal.shows("round 3 has come since", "5 + Five", "y approve");
  await terminal.keys("y", "Enter");
  await terminal.shows("Task 1 is at round 3, and this was for round 2.");
  await terminal.keys("Escape", "v", "y", "Enter");
  await crew.until("1", ({ status }) => status === "completed");
  expect(shop.read("a.txt")).toBe(LINES.replace("five", "Fifth"));

  await terminal.keys("R");
  await terminal.shows("1 landed", /› 1 +job-c +\+2 -1, checked/);
  shop.write({ "a.txt": LINES.replace("five", "Mine") });
  await terminal.keys("U", "Enter");
  await terminal.shows("Task 1 is completed. It was not undone.", "Needs you (1)");
  shop.write({ "a.txt": LINES.replace("five", "Fifth") });
  await terminal.keys("Enter");
  await terminal.shows("Undone");
  expect([shop.read("a.txt"), shop.read("b.test.js")]).toEqual([LINES, undefined]);
  await terminal.keys("W");
  await terminal.shows(/› 1 .*its change has not landed/);
});

test("a paused task is edited and resumed, and its run is allowed one request and denied the next", async ({
  box,
  team,
  terminal,
}) => {
  const { agents, taken } = askingAgent(box, ["claim", "?npm ci", "?rm -r a", "done --result finished"]);
  team.configure({ agents });
  await terminal.open();
  await terminal.shows("Nothing needs you");
  await terminal.keys("p", "Enter", "Enter");
  await terminal.shows("All work is paused.");
  for (const subject of ["Install", "Spare"]) await box.json(["send", "--to", "bot", "--subject", subject]);
  await terminal.shows(/stalled +1 \+1 +Install/, "The same cause holds up task 2.");
  await box.json("cancel 2");
  await terminal.shows(/stalled +1 +Install/);
  await terminal.keys("Home", "e", " all", "C-s");
  await terminal.shows("Changed the subject of task 1.");
  await terminal.keys("B", "Up", "600", "Enter");
  await terminal.shows("Budget: 0s of 10m");
  await terminal.keys("P", "Enter");
  await terminal.shows(/permission +1 +Install all/);

  await terminal.keys("Home", "y");
  await terminal.shows("Allow this once", "> npm ci", "Enter allow");
  await terminal.keys("Enter");
  await terminal.shows("Allowed bot");
  await terminal.keys("2");
  await terminal.shows("> rm -r a");
  await terminal.keys("n", "Keep it", "Enter");
  await terminal.shows("Completed 1");
  expect(taken().map(({ isAllowed, code }) => isAllowed ?? code)).toEqual([0, true, false, 0]);
});

test("diff gives a person's pager the patch in colour", async ({ crew, terminal }) => {
  await crew.finish(
    crew.job("c", ({ replace }) => replace("a.txt", "five", "$(FIVE)")),
    "--land",
    "none",
  );
  const pager = `PAGER=while read -r line; do printf 'paged %s\\n' "$line"; done`;
  await terminal.open(["1"], { command: "diff", env: [pager, "NO_COLOR="] });
  await terminal.shows("paged +$(FIVE)", "exit 0, modes kept");
  expect(await terminal.screen("-e")).toContain("\u001b[32m+$(FIVE)");
});
