import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { visit } from "../../support/browser.js";
import { fact, shows, withDashboard } from "../../support/dashboard.js";
import { test as base } from "../fixtures.js";
import { claude } from "../hosts/claude.js";

const test = base.extend({ open: ({ box, rig: _ }, use) => withDashboard(box, use) });

test("the page of a run of Claude Code shows its edits and its cost, and of the next its rate limit", async ({
  box,
  rig,
  open,
}) => {
  const spare = { command: "node", args: ["-p", "'The spare answers'"], permissions: ["read-only"] };
  box.configure({ agents: { claude: { fallback: ["spare"] }, spare } });
  const { page } = await open();
  const turn = await rig.ask("claude", ["claude:claude-sonnet-4-6", "Write the count", "--permissions", "edit"]);
  await visit(page, "runs");
  await page.getByRole("link", { name: "Write the count" }).click();
  await turn.use(claude.writeCall(join(box.project, "count.txt")));
  const missing = { file_path: join(box.project, "absent.txt"), old_string: "5", new_string: "6" };
  await turn.use({ name: "Edit", input: missing });
  const touched = page.locator("section", { has: page.getByRole("heading", { name: "Files touched" }) });
  await shows(touched, "count.txt");
  const { usage } = await turn.finish("It is written.");
  await shows(fact(page, "Status"), "Completed");
  expect(await touched.getByRole("listitem").allInnerTexts()).toEqual(["count.txt"]);
  expect(readFileSync(join(box.project, "count.txt"), "utf8")).toBe("6");
  await page.locator(".call", { hasText: "absent.txt" }).getByRole("img", { name: "Failed" }).waitFor();
  // Three replies of 10 tokens in and 10 out, at $3 and $15 a million.
  expect(usage.costUsd).toBeCloseTo(0.00054, 6);
  expect(await fact(page, "Cost").innerText()).toBe("$0.0005");
  expect(await fact(page, "Tokens").innerText()).toBe("30 in, 30 out");

  rig.model("claude").answerAll({ status: 429, retryAfter: 20 });
  const { runId } = await box.json(["ask", "claude", "Count again", "--timeout", "90"]);
  await visit(page, `runs/${runId}`);
  await shows(page, /spare took over from claude\. Rate limited: .*429/);
  await shows(page, "The spare answers");
  expect(await fact(page, "Cost").innerText()).toBe("Not reported");

  await visit(page, "charts");
  const total = (title) => page.locator(".chart", { hasText: title }).locator("> strong").innerText();
  expect([await total("Fallbacks"), await total("Known cost")]).toEqual(["1", "at least $0.0005"]);
  await visit(page, "agents");
  await shows(page, "Rate-limited");
});
