// What the dashboard says of the past, and what its forms offer.
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { answers, init } from "../../ask/steps.js";
import { drawn, PHONE, visit } from "../../support/browser.js";
import { button, fact, shows, withDashboard } from "../../support/dashboard.js";
import { until } from "../../support/scratch.js";
import { test as base } from "../../support/team.js";

const test = base.extend({ open: ({ box, team: _ }, use) => withDashboard(box, use) });

test("the board counts and pages its archive, keeps a search, and opens a task in a new tab", async ({
  box,
  team,
  open,
}) => {
  team.configure({ wake: { enabled: false } });
  const sent = { type: "task.sent", body: "", to: "codex", project: "shop", priority: "normal", permissions: "edit" };
  const ids = (first, length) => Array.from({ length }, (_, index) => `${first + index}`);
  await box.json("send --to codex --subject Moved");
  await box.json("reassign 1 --to claude");
  await box.json("claim 1 --as claude");
  team.writeByHand([
    ...ids(2, 80).map((task) => ({ ...sent, task, subject: `Chore ${task}` })),
    ...ids(2, 60).map((task) => ({ type: "task.changed", task, action: "done", status: "completed", quiet: true })),
  ]);
  await box.json("clean --all");
  expect((await box.run("board --status completed")).stdout).toContain("The archive has 60 more");

  const { page, server } = await open();
  await visit(page, "board");
  const completed = page.getByRole("region", { name: "Completed" });
  expect(await completed.locator("h2").innerText()).toMatch(/Completed\s+60/);
  await button(completed, "Show 60 archived").click();
  await button(completed, "Show more").click();
  await completed.getByRole("link", { name: "Chore 2", exact: true }).waitFor();
  expect(await completed.getByRole("article").count()).toBe(60);
  expect(await page.getByRole("article").filter({ hasText: "Moved" }).innerText()).toMatch(/shop.*\/shop/s);

  await page.setViewportSize(PHONE);
  const working = page.getByRole("region", { name: "Working" });
  expect((await working.boundingBox()).y).toBeGreaterThan(PHONE.height);
  await page.getByRole("navigation", { name: "Lanes" }).getByRole("button", { name: "Working" }).click();
  expect((await working.boundingBox()).y).toBeLessThan(100);

  await page.getByRole("searchbox").fill("#1");
  await shows(page, "Matches");
  await page.reload();
  expect(await page.getByRole("searchbox").inputValue()).toBe("#1");
  const [tab] = await Promise.all([
    page.context().waitForEvent("page"),
    page.getByRole("link", { name: "Moved" }).click({ modifiers: ["ControlOrMeta"] }),
  ]);
  for (const deed of ["sent it to codex", "reassigned it to claude"]) await shows(tab, deed);
  const kept = await tab.evaluate(() => [location.href, document.cookie, JSON.stringify(localStorage)].join());
  expect(kept).not.toContain(server.token);
  // The same address gets nothing where it was not opened by a link.
  const stranger = await page.context().newPage();
  await stranger.goto(`${server.url}/#/tasks/1`);
  await shows(stranger, "Open your board");
  expect(await stranger.evaluate(() => sessionStorage.length)).toBe(0);
});

test("a workflow shows its loop, a run its reason, and their forms offer what the commands take", async ({
  box,
  team,
  open,
}) => {
  team.host("claude", [[init(), answers("Built")]]);
  const reader = { permissions: ["read-only"] };
  team.agent("critic", [[{ say: '{"ok":false,"why":"No test"}' }], [{ say: '{"ok":true}' }]], reader);
  team.agent("crasher", [[{ complain: "libssl is missing" }, { exit: 3 }]], reader);
  const loop = { to: "build", max: "{{inputs.maxRounds}}", until: { ok: true } };
  const steps = [
    { id: "build", agent: "claude", prompt: "Build" },
    { id: "review", after: "build", agent: "{{inputs.judge}}", prompt: "Judge", schema: { type: "object" }, loop },
    { id: "lint", after: "review", agent: "crasher", prompt: "Lint", optional: true },
    { id: "polish", after: "lint", when: "{{inputs.polish}}", agent: "claude", prompt: "Polish" },
    { id: "test", after: "polish", run: ["node", "-p", "6 * 7"] },
  ];
  const inputs = { judge: { default: "" }, maxRounds: { default: 2 }, polish: { default: true } };
  box.write(join(dirname(box.config), "workflows", "ship.json"), JSON.stringify({ name: "ship", inputs, steps }));
  const { page, server } = await open();
  const { paths } = await server.json("GET /api/openapi.json");
  const lacking = async (form, route) => {
    const names = await form.locator("[name]").evaluateAll((controls) => controls.map(({ name }) => name));
    const fields = Object.keys(paths[route].post.requestBody.content["application/json"].schema.properties);
    const offered = names.flatMap((name) => (name === "where" ? ["worktree", "inPlace"] : name));
    return fields.filter((field) => !offered.includes(field)).sort();
  };

  await visit(page, "workflows");
  await button(page.getByRole("article", { name: "ship" }), "Start").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("checkbox", { name: "Polish" }).uncheck();
  expect(await lacking(dialog, "/api/workflows")).toEqual(["inputs", "task", "workflow"]);
  await button(dialog, "Start workflow").click();
  expect(await dialog.getByRole("alert").innerText()).toMatch(/^(?!.*--).*Choose an agent for .*judge/s);
  await dialog.getByLabel("Judge").selectOption("critic");
  await button(dialog, "Start workflow").click();
  await page.locator(".byline").getByText("Paused").waitFor();
  const list = page.locator(".steps");
  for (const text of ["Round 2", "Went back to build 1 time", "No test", "Failed, optional", "libssl", "Skipped"])
    await shows(list, text);
  await page.locator(".edge.loop[data-taken=true]").waitFor({ state: "attached" });
  await button(page.locator(".page-head"), "Cancel workflow").click();
  await page.locator(".byline").getByText("Canceled").waitFor();

  const [, , lint] = (await box.json("workflow show 1")).steps;
  await visit(page, `runs/${lint.runId}`);
  await shows(page.locator(".tail"), "libssl is missing");
  expect(await fact(page, "Cost").innerText()).toBe("Not reported");

  await visit(page, "runs");
  await button(page, "New run").click();
  // A run goes on in a session from its own page.
  expect(await lacking(dialog, "/api/runs")).toEqual(["fork", "session"]);
  await dialog.getByLabel("Prompt", { exact: true }).fill("Mend it");
  await dialog.getByLabel("Agent", { exact: true }).selectOption("claude");
  await dialog.getByLabel("Permissions").selectOption("edit");
  await dialog.getByText("Run options").click();
  await dialog.getByLabel("Cost limit").fill("0");
  await button(dialog, "Start run").click();
  await shows(dialog.getByRole("alert"), "“Cost limit” must be");
  await dialog.getByLabel("Cost limit").fill("");
  await button(dialog, "Start run").click();
  const followUp = page.getByRole("form", { name: "Continue" });
  await followUp.getByLabel("A follow-up").fill("And the tests");
  // The command refuses these in a session.
  expect(await lacking(followUp, "/api/runs/{id}/continue")).toEqual([
    "account",
    "ephemeral",
    "fallback",
    "fallbackOn",
  ]);
  await button(followUp, "Continue").click();
  await page.getByRole("heading", { name: "And the tests" }).waitFor();
  expect(await fact(page, "Permissions").innerText()).toBe("Edit");

  await visit(page, "editor");
  const file = (agent) => `name: review\nsteps:\n  - { id: look, agent: ${agent}, prompt: Look }\n`;
  await page.getByLabel("File name").fill("review");
  await page.locator("textarea").fill(file("critik"));
  await button(page, "Line 3").waitFor();
  await button(page, "Save").click();
  await until(async () => (await page.getByRole("alert").count()) === 2);
  await page.locator("textarea").fill(file("critic"));
  await shows(page, "Valid, with 1 step.");
  expect(await page.getByRole("alert").count()).toBe(0);
  await button(page, "Save").click();
  await shows(page, "review is built in");
  await button(page, "Replace it").click();
  await button(page, "Restore the built-in").click();
  await shows(page, "The built-in review is back.");
  await drawn(page);
  expect(await page.locator("textarea").inputValue()).toContain("id: implement");
});
