import stringWidth from "string-width";
import { expect } from "vitest";
import { until } from "../support/scratch.js";
import { test as base } from "../support/team.js";
import { Terminal } from "../tui/terminal.js";

const test = base.extend({
  terminal: async ({ box, team }, use) => {
    team.configure({ wake: { enabled: false } });
    const terminal = new Terminal(box);
    await use(terminal);
    await terminal.close();
  },
});

const send = (box, subject, options) => box.json(["send", "--to", "codex", "--subject", subject], options);

test("a question from the CLI is answered, and a task is sent, reassigned, approved, canceled and found", async ({
  box,
  team,
  terminal,
}) => {
  await terminal.open([], { env: ["CI=true"] });
  await terminal.shows("Nothing needs you");
  await send(box, "Add a retry", { cwd: box.repository("blog") });
  await terminal.shows(/1 +Add a retry +human → codex/);
  await box.json(["question", "1", "--project", "blog", "--as", "codex", "--body", "Which database?"]);
  await terminal.shows(/› question +1 +Which database\?/);
  const receipts = () => team.events.filter(({ type, to }) => type === "delivery.acknowledged" && to === "human");
  expect(receipts()).toEqual([]);
  await terminal.keys("Enter");
  await terminal.shows("codex asked", "Delivery");
  expect(receipts()).toHaveLength(1);

  await terminal.keys("a", "Use quickx", "BSpace", ": ");
  await terminal.paste("用测试库\nq 👍🏽");
  await terminal.keys("Enter");
  await terminal.shows("Task 1 is pending, for codex", "human answered");
  await terminal.keys("Escape");
  await terminal.shows("Nothing needs you");
  const { thread } = await box.json("show 1 --project blog");
  expect(thread.at(-1)).toMatchObject({ kind: "answer", by: "human", body: "Use quick: 用测试库\nq 👍🏽" });

  await terminal.keys("s", "codx", "C-s");
  await terminal.shows("Fill in “Subject”");
  await terminal.keys("Port the parser", "Enter", "Keep the grammar", "Enter", "Enter");
  await terminal.shows(/Reviewer +none, human/, "Enter send");
  await terminal.keys("Enter");
  await terminal.shows("New task in shop", "Did you mean codex?", "Port the parser", "Keep the grammar");
  await terminal.keys("Down", "Left", "e", "BTab", "BTab", "Right", "C-s");
  await terminal.shows("Sent task 2 to codex in shop");
  expect(await team.task("2")).toMatchObject({ to: "codex", body: "Keep the grammar", priority: "urgent" });

  await terminal.keys("2", "Home", "r", "gemini", "Enter");
  await terminal.shows(/› 2 +! Port the parser +human → gemini/);
  await box.json("claim 2 --as gemini");
  await box.json("review 2 --as gemini --body Ported");
  await terminal.shows(/In review 1.*\n│ › 2 /);
  await terminal.keys("y", "Enter");
  await terminal.shows(/Completed 1.*\n│ › 2 /);
  expect(await team.task("2")).toMatchObject({ status: "completed", result: "Ported" });

  await terminal.keys("y");
  await terminal.shows("Task 2 is completed, so it cannot be approved.");
  await terminal.keys("/", "测试库", "Enter");
  await terminal.shows("Search: 测试库", /› 1 +Pending +Add a retry/);
  await terminal.keys("x");
  await terminal.shows("Cancel task 1?");
  expect(await box.json("show 1 --project blog")).toMatchObject({ status: "pending" });
  await terminal.keys("Enter");
  await terminal.shows("Task 1 is canceled");

  await terminal.keys("q");
  await terminal.shows(/^before\nexit 0, modes kept/);
  expect(await terminal.variable("cursor_flag")).toBe("1");
});

test("a key does not hit the neighbour of an item that has left, and a blocker gets guidance", async ({
  box,
  team,
  terminal,
}) => {
  for (const id of ["1", "2"]) {
    await send(box, `Job ${id}`);
    await box.json(["question", id, "--as", "codex", "--body", `Question ${id}`]);
  }
  await box.json(["checkpoint", "--as", "gemini", "--summary", "Half done", "--blocker", "No grammar"]);
  await terminal.open();
  await terminal.shows(/› question +1 /);
  await box.json("answer 1 --body Elsewhere");
  await terminal.shows("Needs you (2)");
  await terminal.keys("a", "Use sqlite, quickly", "Enter");
  await terminal.shows("That item has left this list");

  await terminal.keys("End", "a", "Take the old one", "Escape");
  await terminal.shows("Enter open", /› blocker/);
  await terminal.keys("a", "Enter");
  await terminal.shows("Sent guidance 4 to gemini.", /› question +2 /);
  expect(team.events.at(-1)).toMatchObject({ kind: "guidance", to: "gemini", body: "Take the old one" });
  expect(await team.task("2")).toMatchObject({ status: "input_required" });

  await terminal.keys("3", "w", "Enter");
  await terminal.shows("Waking is switched off", "Enter open");

  process.kill(await terminal.program(), "SIGTERM");
  await terminal.shows(/^before\n(.*\n)?exit 143, modes kept/);
});

test("a tab first opens at its top, wherever its earliest item has gone", async ({ box, terminal }) => {
  await send(box, "Earlier");
  await terminal.open([]);
  await terminal.shows("Earlier");
  await box.json("cancel 1");
  await send(box, "Later");
  await terminal.shows("Later");
  await terminal.keys("2");
  await terminal.shows(/› 2 +Later/);
});

test("wide characters and escapes keep to their panes at every size, and it ends with its terminal", async ({
  box,
  team,
  terminal,
}) => {
  await send(box, "修复购物车在结账时的金额计算错误，并且补充完整的单元测试和集成测试用例".repeat(2));
  await send(box, "\u001b]2;owned\u0007\u001b[31m<b>x</b>");
  await terminal.open([], { env: ["NO_COLOR=1"] });
  await terminal.shows("Nothing needs you");
  await terminal.keys("2");
  await terminal.shows("› 1", "\\u001b]2;owned\\u0007\\u001b[31m<b>x</b>");
  expect(await terminal.variable("pane_title")).not.toContain("owned");
  expect(await terminal.screen("-e")).not.toMatch(/\[3[1-6]m(?!<b>)/);

  for (const [columns, rows] of [
    [80, 24],
    [140, 40],
    [33, 9],
  ]) {
    await terminal.resize(columns, rows);
    const isWhole = (line) => stringWidth(line) === columns && /^[╭│╰].*[╮│╯]$/.test(line);
    await until(async () => {
      const lines = (await terminal.screen()).trimEnd().split("\n");
      return lines.length === rows && lines.slice(1, -1).every(isWhole) && lines.at(-1).endsWith("? keys");
    });
    expect(await terminal.screen()).toContain("› 1  修复购物车");
  }

  const program = await terminal.program();
  expect(team.processes).toContain(program);
  await terminal.close();
  await until(() => !team.processes.includes(program));
});

test("--run follows a run's output to its end", async ({ box, team, terminal }) => {
  team.agent("builder", [[{ say: "Reading \u001b[31mthe\u001b[0m code" }, { gate: "half" }, { say: "All done" }]], {
    permissions: ["read-only"],
  });
  const { runId } = await box.json(["dispatch", "builder", "Survey it"]);
  await terminal.open(["--run", runId]);
  await terminal.shows("running · builder", "Reading the code");
  team.open("half");
  await terminal.shows("completed · builder", "All done");
  await terminal.keys("C-c");
  await terminal.shows(/^before\nexit 0, modes kept/);
});

test("a failure is under Needs you until it is dismissed", async ({ box, terminal }) => {
  await send(box, "Deploy");
  await box.json(["fail", "1", "--as", "codex", "--body", "No staging key"]);
  await terminal.open();
  await terminal.shows(/› failure +1 +Deploy/);
  await terminal.keys("d");
  await terminal.shows("Dismiss the failure of task 1");
  await terminal.keys("Enter");
  await terminal.shows("Nothing needs you");
  expect((await box.json("inbox")).total).toBe(0);
});
