import { join } from "node:path";
import { expect } from "vitest";
import { replay } from "../launchers/recorded-host.js";
import { claudeLines, inHours, statusLine } from "../quota/hosts.js";
import { drawn, visit } from "../support/browser.js";
import { button, shows, withDashboard } from "../support/dashboard.js";
import { until } from "../support/scratch.js";
import { stageChange } from "../support/staged-change.js";
import { test as base } from "../support/team.js";
import { walk } from "../support/walk.js";

const MARKUP = `<img src=x onerror="window.owned=1"><script>window.owned=1</script><b>bold</b> &amp; [a](javascript:1)`;

const test = base.extend({
  open: ({ box, team }, use) => {
    team.configure({ wake: { enabled: false } });
    return withDashboard(box, use);
  },
});

async function asked(box, subject, question) {
  const { id } = await box.json(["send", "--to", "codex", "--subject", subject]);
  await box.json(["question", id, "--as", "codex", "--body", question]);
  return id;
}

/** A board with something in every view, and `text` wherever a person or an agent can write. */
async function furnish(box, team, text) {
  team.program("helper", "console.log(prompt)");
  const task = await asked(box, text, text);
  await box.json(["guide", "--directive", text, "--question", text]);
  await box.json(["checkpoint", "--as", "gemini", "--summary", text, "--blocker", text]);
  const { runId } = await box.json(["ask", "helper", text]);
  const steps = [
    { id: "plan", agent: "helper", prompt: "{{task}}" },
    { id: "ok", after: ["plan"], approval: "Build this? {{steps.plan.result}}" },
  ];
  box.write(
    join(box.config, "..", "workflows", "feature.json"),
    JSON.stringify({ name: "feature", description: text, steps }),
  );
  const { workflowId } = await box.json(["workflow", "run", "feature", "--detach", "--task", text]);
  await until(async () => (await box.json(`workflow show ${workflowId}`)).steps[1].status === "review_requested");
  const withText = ["", "board", "guidance", "runs", "workflows"];
  withText.push(`tasks/${task}`, `runs/${runId}`, `workflows/${workflowId}`);
  return { withText, workflowId };
}

test("quota and context show as their hosts tell them", async ({ box, team, open }) => {
  const { start, request } = claudeLines;
  replay(
    box,
    "claude",
    [{ type: "control_response", response: { response: { rawMaxTokens: 1000 } } }, start, ...request(850)],
    { stays: true },
  );
  const running = team.ask(["claude", "Port the parser"]);
  const { page } = await open();
  await shows(page, "context 85%");
  await visit(page, "agents");
  await shows(page, "Unknown");
  await statusLine(box, { tokens: 300, five_hour: [88, inHours(2)], seven_day: [31, inHours(50)] });
  for (const text of ["Five hour: 12% left", "context 30%", "context 85%"]) await shows(page, text);
  await visit(page, "runs");
  await shows(page, "85%");
  await page.getByRole("link", { name: "Port the parser" }).click();
  await shows(page, "850 of 1K tokens");
  await button(page, "Cancel run").click();
  expect(await running).toMatchObject({ status: "canceled" });
});

test("a task from the CLI appears, its question is answered by keyboard, and the CLI sees the answer", async ({
  box,
  team,
  open,
}) => {
  const { page } = await open();
  expect(page.url()).not.toContain("token");
  await shows(page, "Nothing needs you");
  await visit(page, "board");
  await box.json(["send", "--to", "codex", "--subject", "Add a retry"]);
  await shows(page, "Add a retry");

  await visit(page, "");
  await box.json(["question", "1", "--as", "codex", "--body", "Which database?"]);
  await shows(page, "Which database?");
  expect(await page.title()).toBe("(1) Needs you · agentbridge");
  const answer = page.getByRole("textbox", { name: "Your answer" });
  for (let tabs = 0; !(await answer.evaluate((box) => box === document.activeElement)); tabs++) {
    expect(tabs).toBeLessThan(10);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.type("Use the test ");
  // A change elsewhere takes neither the draft nor the focus.
  await asked(box, "Port the parser", "Which grammar?");
  await shows(page, "Which grammar?");
  await page.keyboard.type("database: 测试库");
  await page.keyboard.press("Control+Enter");
  await shows(page, "Task 1 is answered.");
  expect((await team.task("1")).thread.at(-1)).toMatchObject({
    kind: "answer",
    by: "human",
    body: "Use the test database: 测试库",
  });

  await page.getByRole("article", { name: "Port the parser" }).getByRole("textbox").fill("The old one");
  await box.json("answer 2 --body Elsewhere");
  expect(await page.getByRole("textbox", { name: "Your unsent reply" }).inputValue()).toBe("The old one");

  await button(page, "New task").click();
  await page.getByLabel("Subject").fill("Write the notes");
  await page.getByLabel("To", { exact: true }).selectOption("codex");
  await button(page, "Send task").click();
  await shows(page, "Task 3 is sent to codex.");
  expect(await team.task("3")).toMatchObject({ subject: "Write the notes", from: "human", project: "shop" });
});

test("markup stays text in every view, and a blocker and an approval are settled in place", async ({
  box,
  team,
  open,
}) => {
  const { withText, workflowId } = await furnish(box, team, MARKUP);
  const { page } = await open();
  for (const view of withText) {
    await visit(page, view);
    await shows(page.locator("main"), MARKUP.slice(0, 60));
    expect(await page.locator("main :is(img, script, b, a[href^=javascript])").count(), view).toBe(0);
  }
  expect(await page.evaluate(() => window.owned)).toBeUndefined();
  expect((await box.json("agents")).agents.map(({ name }) => name)).not.toContain("workflow");

  await visit(page, "");
  await page.getByRole("textbox", { name: "How to go on" }).fill("Take the old key");
  await button(page, "Reply").click();
  await shows(page, "Your reply is sent to gemini.");
  await visit(page, "guidance");
  await box.json("guidance ack --as gemini");
  await shows(page.getByRole("article").filter({ hasText: "Take the old key" }), "gemini acknowledged");

  await visit(page, `workflows/${workflowId}`);
  await button(page, "Approve").click();
  await shows(page, "2 of 2 steps complete");
  expect(await box.json(["wait", workflowId])).toMatchObject({ status: "completed" });
});

test("a stalled delivery says why it cannot be woken, and is canceled once that is confirmed", async ({
  box,
  team,
  open,
}) => {
  team.configure({ wake: { enabled: true } });
  const { page } = await open();
  await box.json("send --to cursor --subject Absent");
  await shows(page, "It has not reached cursor");
  await button(page, "Wake again").click();
  const holds = () => team.events.filter(({ hold }) => hold).length;
  await until(() => holds() === 2);
  await box.json("message --as codex --to human --body Meanwhile");
  await shows(page, "Meanwhile");
  await shows(page, "cursor cannot be woken");

  // Playwright dismisses a dialog that nobody listens for.
  await button(page, "Cancel task").click();
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Cancel task").click();
  await shows(page, "Task 1 is canceled.");
});

test("every view and dialog passes axe in both themes, works by keyboard, and fits a phone", async ({
  box,
  team,
  open,
}) => {
  const change = await stageChange(box, {
    ...{ agent: "coder", subject: "Count on", files: { "count.js": "export default 5;\n" } },
    rounds: [{ files: { "count.js": "export default 6;\n" }, result: "It is 6" }],
  });
  await furnish(box, team, `Fix ${"src/checkout/".repeat(12)}total.ts`);
  const { page } = await open();
  const { routes, dialogs, faults } = await walk(page, ["board?q=fix", `tasks/${change.id}`, "nowhere"]);
  expect(faults).toEqual([]);
  // The sidebar links to every view that has no id. These show that the board has something for each of the others.
  expect(routes).toEqual(
    expect.arrayContaining(["tasks/*", "tasks/*/review", "posts/*", "runs/*", "workflows/*", "editor", "editor/*"]),
  );
  expect(dialogs).toEqual(expect.arrayContaining(["New task", "New run", "New guidance", "Start", "Edit", "Pause"]));
});

test("the editor points at a fault, and saves a file that the CLI runs; a run's output comes live", async ({
  box,
  team,
  open,
}) => {
  team.agent("builder", [[{ say: "Reading the code" }, { gate: "half" }, { say: "All done" }]], {
    permissions: ["read-only"],
  });
  const { page } = await open();
  await visit(page, "editor");
  const text = (after) =>
    `name: survey\nsteps:\n  - { id: look, agent: builder, prompt: Survey it }\n  - { id: ok, after: [${after}], approval: Go? }\n`;
  await page.getByLabel("File name").fill("survey");
  await page.locator("textarea").fill(text("lok"));
  await button(page, "Line 4").waitFor();
  await page.locator("textarea").fill(text("look"));
  await shows(page, "Valid, with 2 steps.");
  await button(page, "Save").click();
  await shows(page, "survey is saved.");

  const { workflowId } = await box.json("workflow run survey --detach");
  await visit(page, `workflows/${workflowId}`);
  await team.reached("half");
  await visit(page, `runs/${(await box.json(`workflow show ${workflowId}`)).steps[0].runId}`);
  await shows(page, "Reading the code");
  team.open("half");
  await shows(page, "All done");
  await button(page, "Cancel run").waitFor({ state: "detached" });
});

test("--read-only offers no change, a lost server is said, and a wrong token opens nothing", async ({
  box,
  team,
  open,
}) => {
  const id = await asked(box, "Add a retry", "Which database?");
  await team.settled();
  const commits = team.commits.length;
  const { page, server } = await open({ args: ["--read-only"] });
  for (const view of ["", `tasks/${id}`]) {
    await visit(page, view);
    await shows(page, "Which database?");
    expect(await page.locator("main :is(textarea, button)").count(), view).toBe(0);
  }
  expect(team.commits).toHaveLength(commits);

  const stranger = await page.context().browser().newPage();
  await stranger.goto(`${server.url}/#token=wrong`);
  await shows(stranger, "That token was refused.");
  await stranger.getByLabel("Token").fill(server.link);
  await button(stranger, "Open").click();
  await drawn(stranger);
  await shows(stranger, "Which database?");

  await server.stop();
  await shows(page, "The connection is lost");
});

test("a failure is under Needs you until it is dismissed", async ({ box, open }) => {
  await box.json("send --to codex --subject Deploy");
  await box.json(["fail", "1", "--as", "codex", "--body", "No staging key"]);
  const { page } = await open();
  await shows(page, "No staging key");
  await button(page, "Dismiss").click();
  await page.getByText("No staging key").waitFor({ state: "detached" });
  expect((await box.json("inbox")).total).toBe(0);
});
