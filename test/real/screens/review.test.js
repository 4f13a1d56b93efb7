// The review of a change in the dashboard, with real git and an agent that is really launched.
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { test as base, LINES } from "../../landing/fixtures.js";
import { askingAgent } from "../../support/asking.js";
import { visit } from "../../support/browser.js";
import { button, fact, shows, withDashboard } from "../../support/dashboard.js";
import { openInFirefox } from "../../support/firefox.js";
import { faultsHere } from "../../support/walk.js";

const test = base.extend({
  chromium: ({ box, crew: _ }, use) => withDashboard(box, use),
  firefox: ({ box, crew: _ }, use) => openInFirefox(box, use),
});

const file = (page, name) => page.locator(".file", { has: page.locator("h3", { hasText: name }) });
const textsOf = (within, selector) => within.locator(selector).allTextContents();

/** The agent makes its second round once the gate "second" is open. */
function sendTaxChange(crew, shop) {
  shop.commit({ "cart.js": "const tax = 0.19;\nexport const total = (sum) => sum * (1 + tax);\n" });
  crew.check();
  const first = ({ replace }) => [replace("cart.js", "0.19", "19"), replace("a.txt", "five", "FIVE")];
  const second = ({ replace, gate }) => [gate("second"), replace("cart.js", "19", "0.21")];
  return crew.send(crew.job("c", first, second), "--reviewer", "human");
}

test("in Chromium, a change is commented on, revised, landed and undone", async ({ chromium, crew, shop }) => {
  const id = await sendTaxChange(crew, shop);
  const { page } = await chromium();
  page.on("dialog", (dialog) => dialog.accept());
  await page.getByRole("link", { name: "Review the change" }).click();
  await shows(page, "The check passed");
  const cart = file(page, "cart.js");
  await cart.locator(".is-keyword").first().waitFor();
  expect(await textsOf(cart, ".changed")).toEqual(["0."]);

  // By keyboard: a file is one stop of Tab, and the arrows choose the line.
  await cart.getByRole("checkbox").focus();
  for (const key of ["Tab", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.locator("textarea:focus").pressSequentially("Not percent");
  await page.keyboard.press("Escape");
  await button(cart, "Comment on old line 1").click();
  await cart.getByLabel("Your comment on old line 1").fill("This was right");
  expect(await faultsHere(page)).toEqual([]);
  for (const name of ["a.txt", "cart.js"]) await file(page, name).getByRole("checkbox").check();
  await page.reload();
  await shows(page, "2 viewed");
  await button(page, "Finish review (2)").click();
  await button(page, "Request changes").click();
  await shows(page, `Task ${id} is sent back.`);
  await page.getByLabel("A note on the whole change").fill("And the docs");

  crew.team.open("second");
  await shows(page, "Round 2 has been handed in.");
  await crew.until(id, ({ status, round }) => status === "review_requested" && round === 2);
  expect(crew.rounds("c")[1].prompt).toMatch(
    /"const tax = 19;":\n> Not percent[\s\S]*"const tax = 0.19;":\n> This was right/,
  );
  // Round 1 is still on screen, so nothing can be approved.
  expect(await page.getByRole("button", { name: /Approve/ }).count()).toBe(0);
  expect(await page.getByLabel("Your unsent reply").inputValue()).toBe("And the docs");
  await button(page, "Show what changed").click();
  await shows(cart, "0.21");
  expect(await textsOf(page, ".file h3")).toEqual(["cart.js"]);
  await shows(cart, "Not percent");
  await button(page, "Side by side").click();
  expect(await faultsHere(page)).toEqual([]);
  await page.getByLabel("Compared with").selectOption("");
  await file(page, "a.txt").waitFor();
  expect(await page.getByRole("checkbox").evaluateAll((all) => all.map(({ checked }) => checked))).toEqual([
    true,
    false,
  ]);

  await page.reload();
  expect(await page.getByLabel("Your unsent reply").inputValue()).toBe("And the docs");
  expect(await page.getByLabel("A note on the whole change").inputValue()).toBe("");
  // The checkout is on another branch by now, so only "Land here" lands it.
  shop.git("switch", "-qc", "other");
  await button(page, "Approve and land").click();
  await shows(page.locator(".review .meta"), "Held");
  await button(page, "Land here").click();
  await shows(page, "It has landed as uncommitted edits in the checkout.");
  expect([shop.read("cart.js").split("\n")[0], shop.read("a.txt")]).toEqual([
    "const tax = 0.21;",
    LINES.replace("five", "FIVE"),
  ]);
  await visit(page, `tasks/${id}`);
  await button(page, "Undo").click();
  await shows(page, `Task ${id} is undone.`);
  expect(await textsOf(page, ".thread code")).toContain(`agentbridge land ${id} --here`);
  await page.getByRole("link", { name: "See the change" }).click();
  await file(page, "a.txt").waitFor();
  await shows(page, "Its change has been taken out of the checkout again.");
  expect(await page.getByRole("button", { name: /Finish review/ }).count()).toBe(0);
  expect(shop.git("status", "--porcelain")).toBe("");
});

test("in Firefox too", async ({ firefox, crew, shop }) => {
  const id = await sendTaxChange(crew, shop);
  const { page, press, shows } = await firefox();
  await press("Review the change");
  await page.waitForSelector(".is-keyword");
  await press("Comment on line 1", ".file:last-of-type");
  await page.waitForSelector("textarea:focus");
  await page.keyboard.type("Not percent");
  await press("Finish review (1)");
  await press("Request changes");
  crew.team.open("second");
  await crew.until(id, ({ status, round }) => status === "review_requested" && round === 2);
  expect(crew.rounds("c")[1].prompt).toContain('"const tax = 19;":\n> Not percent');
  await press("Show what changed");
  await shows("const tax = 0.21;");
  await shows("Not percent");
  await press("Approve and land");
  await shows("It has landed as uncommitted edits in the checkout.");
  expect(shop.read("cart.js")).toContain("0.21");
  await press("Undo");
  await crew.until(id, ({ status }) => status === "canceled");
  expect(shop.git("status", "--porcelain")).toBe("");
});

test("odd files are shown for what they are, a held task is edited and landed, and a request is allowed", async ({
  box,
  chromium,
  crew,
  shop,
  team,
}) => {
  const bot = askingAgent(box, ["?make deploy"]);
  Object.assign(team.settings.agents, bot.agents);
  shop.commit({ "test/a.test.js": "check(1);\n" });
  crew.check();
  const odd = ({ write, replace, read, require }) => {
    require("node:fs").renameSync("b.txt", "renamed.txt");
    replace("a.txt", "five", "task");
    write({
      "0.html": '<img src=x onerror="window.owned=1">&amp;\n\u001b[2J admin\u202e \u200b\n',
      "big.csv": "1,2,3\n".repeat(200_000),
      "check.cjs": `${read("check.cjs")}\n`,
      "logo.png": "\0PNG",
      "package-lock.json": "{}\n",
      "test/a.test.js": "",
    });
  };
  const { id, worktree } = await crew.finish(
    crew.job("c", odd),
    "--land",
    "none",
    ..."--max-time 900 --files a.txt".split(" "),
  );
  shop.write({ "a.txt": LINES.replace("five", "mine") });
  const { page } = await chromium();
  const scripts = () =>
    page.evaluate(() =>
      performance
        .getEntriesByType("resource")
        .map(({ name }) => name)
        .join(),
    );
  await visit(page, `tasks/${id}`);
  await shows(page, "b.txt → renamed.txt");
  expect(await scripts()).not.toMatch(/screen-|highlighter/);
  await page.getByRole("link", { name: "Review the change" }).click();

  const html = file(page, "0.html");
  await html.locator(".is-type").first().waitFor();
  expect(await textsOf(html, ".code")).toEqual([
    '<img src=x onerror="window.owned=1">&amp;',
    "\\u{1b}[2J admin\\u{202e} \\u{200b}",
  ]);
  expect(await page.locator("main img").count()).toBe(0);
  expect(await textsOf(page, ".callout:has(.named) p")).toEqual([
    expect.stringMatching(/conflicts with your checkout.*a\.txt$/),
    expect.stringMatching(/how it is checked:check\.cjs$/),
    expect.stringMatching(/1 existing test file:test\/a\.test\.js$/),
    expect.stringMatching(/1 MiB.*big\.csv$/),
  ]);
  await shows(file(page, "logo.png"), "This is a binary file.");
  await shows(file(page, "b.txt → renamed.txt"), "Its content is the same.");
  expect(await file(page, "package-lock.json").locator(".hunks").count()).toBe(0);
  const download = page.waitForEvent("download");
  await button(page.locator(".callout"), "Patch").click();
  expect(readFileSync(await (await download).path(), "utf8").split("+1,2,3\n")).toHaveLength(200_001);
  await page.getByText("The check passed").click();
  await shows(page, "$ node check.cjs");
  expect(await faultsHere(page)).toEqual([]);

  await visit(page, `tasks/${id}`);
  expect(await Promise.all(["Branch", "Folder", "Worktree"].map((name) => fact(page, name).innerText()))).toEqual([
    "main",
    box.project,
    worktree,
  ]);
  await shows(fact(page, "Time limit"), "of 15m");
  expect(await faultsHere(page)).toEqual([]);
  await button(page, "Edit").click();
  await page.getByLabel("Subject").fill("Odd files");
  await page.getByText("Budget and run options").click();
  await page.getByLabel("Files", { exact: true }).fill("");
  await page.getByLabel("Time limit").fill("600");
  await button(page, "Save").click();
  await shows(fact(page, "Time limit"), "of 10m");
  const { subject, files, options } = await team.task(id);
  expect([subject, files, options.maxTimeSeconds]).toEqual(["Odd files", [], 600]);
  await button(page, "Land as…").click();
  await page.getByLabel("Lands").selectOption("branch");
  expect(await faultsHere(page, "dialog")).toEqual([]);
  await button(page.getByRole("dialog"), "Land").click();
  await shows(page, "It has landed on the new branch");

  const { taskId } = await box.json("dispatch bot Deploy --permissions edit --in-place");
  await visit(page, `tasks/${taskId}`);
  await shows(page, "make deploy");
  await button(page, "Allow once").click();
  await crew.wait(taskId);
  expect(bot.taken()).toMatchObject([{ step: "?make deploy", isAllowed: true }]);
});
