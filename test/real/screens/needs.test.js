// What the person does under Needs you, and with the forms and pages around it.
import { expect } from "vitest";
import { fieldsOn } from "../../../src/args/fields.ts";
import { VERBS } from "../../../src/features/all-verbs.ts";
import { test as base } from "../../landing/fixtures.js";
import { askingAgent } from "../../support/asking.js";
import { visit } from "../../support/browser.js";
import { button, shows, withDashboard } from "../../support/dashboard.js";
import { until } from "../../support/scratch.js";
import { faultsHere } from "../../support/walk.js";

const test = base.extend({ open: ({ box, team: _ }, use) => withDashboard(box, use) });

const card = (page, text) => page.getByRole("article").filter({ hasText: text });

/** The server gets the next such request, and the page no answer. */
function loseAnswer(page, path) {
  return page.route(`**/api/${path}?*`, (route) => route.fetch().then(() => route.abort()), { times: 1 });
}

/** The options of a verb for which the open dialog has no control. */
async function notOffered(page, name) {
  const controls = await page.locator("dialog [name]").evaluateAll((all) => all.map((control) => control.name));
  const fields = fieldsOn("cli", VERBS.find((verb) => verb.name === name).args);
  return fields.flatMap(({ key, isFlagless }) => (isFlagless || controls.includes(key) ? [] : key));
}

test("a reply and a draft belong to one thing, and a form is whole and safe to repeat", async ({ box, team, open }) => {
  team.configure({ wake: { enabled: false } });
  await box.json("send --to codex --subject Migrate");
  for (const blocker of ["May I rename it?", "May I drop the users table?"])
    await box.json(["checkpoint", "--as", "codex", "--summary", "Stuck", "--blocker", blocker, "--task", "1"]);
  await box.json("question 1 --as codex --body First?");
  await box.json(["message", "--as", "codex", "--to", "human", "--body", `${"word ".repeat(1240)}the end`]);
  const { page } = await open();

  await card(page, "rename").getByRole("textbox").fill("Yes");
  await loseAnswer(page, "guidance");
  await page.keyboard.press("Control+Enter");
  await card(page, "rename").waitFor({ state: "detached" });
  await button(page, "Discard").click();
  expect((await box.run("guidance --as codex")).stdout).toContain('> Yes\nIn reply to 2: "May I rename it?"');
  expect(await card(page, "drop the users").innerText()).toMatch(/task 1.*shop/s);
  await button(card(page, "drop the users"), "Dismiss").click();
  await card(page, "drop the users").waitFor({ state: "detached" });

  await card(page, "First?").getByRole("textbox").fill("Yes");
  await box.json("answer 1 --body Elsewhere");
  await box.json("question 1 --as codex --body Second?");
  expect(await card(page, "Second?").getByRole("textbox").inputValue()).toBe("");
  expect(await page.getByRole("textbox", { name: "Your unsent reply" }).inputValue()).toBe("Yes");

  await button(page, "New task").click();
  // The form makes the key, and has one choice for the other two.
  expect(await notOffered(page, "send")).toEqual(["key", "inPlace", "worktree"]);
  await page.getByLabel("Subject").fill("One");
  await page.getByText("Run options").click();
  await page.getByLabel("Cost limit").fill("0");
  await button(page, "Send task").click();
  await shows(page, "“Cost limit” must be a number above 0");
  await page.getByLabel("Cost limit").fill("");
  const sendAndLose = async () => {
    await loseAnswer(page, "tasks");
    await button(page, "Send task").click();
    await shows(page, "this may have been stored");
  };
  await sendAndLose();
  await page.getByLabel("Subject").fill("Two");
  await sendAndLose();
  await button(page, "Send task").click();
  await shows(page, "Task 7 is sent to anyone.");
  expect((await box.json("board")).tasks.map(({ subject }) => subject)).toEqual(["Migrate", "One", "Two"]);

  await page.getByRole("link", { name: "Read all of it" }).click();
  await shows(page, "word the end");

  await box.json("guide --to codex --priority blocker --directive Stop");
  await visit(page, "guidance");
  await button(page, "New guidance").click();
  expect(await notOffered(page, "guide")).toEqual(["key"]);
  await page.getByLabel("Directive").fill("Stop now");
  await page.getByLabel("Replaces").fill("8");
  await loseAnswer(page, "guidance");
  await button(page, "Send guidance").click();
  await shows(page, "this may have been stored");
  await button(page, "Send guidance").click();
  await shows(page, "Guidance 9 is sent to codex.");
  expect(await box.json("show 9")).toMatchObject({ priority: "blocker", replaces: ["8"] });
});

test("the person resumes work, settles requests, and sees to a worktree", async ({ box, team, crew, open }) => {
  const { agents, taken } = askingAgent(box, ["?npm ci", "?rm -r a\u200b", "?npm test"]);
  Object.assign(team.settings.agents, agents);
  team.configure({});
  const { page } = await open();
  await button(page, "Pause").click();
  await button(page, "Pause work").click();
  await shows(page, "Nothing is launched or woken for what waits.");
  const job = crew.job("edit", ({ write }) => write({ "new.txt": "one\n" }));
  await crew.send(job, "--land", "none", "--max-time", "600");
  await box.json("dispatch bot Install --permissions edit --in-place");
  await shows(page, "and 1 more task");
  await visit(page, "limits");
  for (const text of ["All work is paused.", "and 1 more wait", "of 10m"]) await shows(page, text);
  expect(await faultsHere(page)).toEqual([]);
  await visit(page, "");
  await button(page, "Resume all").click();

  await button(card(page, "npm ci"), "Allow once").click();
  const removal = card(page, "rm -r a\\u{200b}");
  await removal.getByRole("textbox").fill("Keep it");
  await card(page, "Review the change").waitFor();
  expect(await faultsHere(page)).toEqual([]);
  await button(removal, "Deny").click();
  page.once("dialog", (dialog) => dialog.accept());
  await button(card(page, "npm test"), "Always").click();
  await until(() => taken().length === 3);
  expect(taken().map(({ isAllowed }) => isAllowed)).toEqual([true, false, true]);
  expect((await box.json("allowed")).commands).toMatchObject([{ command: "npm test" }]);

  const review = card(page, job).getByRole("link", { name: "Review the change" });
  expect(await review.getAttribute("href")).toBe("#/tasks/1/review");
  expect(await card(page, job).innerText()).toMatch(/shop.*main.*1 file, \+1/s);
  // A worktree stays for as long as a driver is at work in it.
  await until(() => !team.events.findLast(({ type, task }) => type === "landing.driven" && task === "1").driver);
  await visit(page, "worktrees");
  await button(page, "Remove").click();
  await button(page, "Restore").click();
  await button(page, "Remove").waitFor();
  expect(await faultsHere(page)).toEqual([]);
  await visit(page, "");
  await button(card(page, job), "Land").click();
  await shows(page, "Task 1 has landed.");
  await visit(page, "report");
  await shows(page, "1 landed, 0 failed");
});
