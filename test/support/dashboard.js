import { expect } from "vitest";
import { DESKTOP, launchBrowser } from "./browser.js";
import { startServer } from "./server.js";

/**
 * A fixture, whose function starts `ui` and follows its link. No test may raise an error in the page, or ask anything of
 * another origin.
 */
export async function withDashboard(box, use) {
  const browser = await launchBrowser(box, "chromium-headless-shell");
  const faults = [];
  try {
    await use(async (options) => {
      const server = await startServer(box, { command: "ui", env: {}, ...options });
      const context = await browser.newContext({ viewport: DESKTOP, reducedMotion: "reduce" });
      context.setDefaultTimeout(60_000);
      context.on("weberror", (fault) => faults.push(fault.error().message));
      context.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
      context.on("request", (request) => request.url().startsWith(server.url) || faults.push(request.url()));
      const page = await context.newPage();
      await page.goto(server.link);
      await page.getByText("Live", { exact: true }).waitFor();
      return { page, server };
    });
  } finally {
    await browser.close();
  }
  expect(faults).toEqual([]);
}

export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const shows = (within, text) => within.getByText(text).first().waitFor();

/** The value of one of a page's facts, such as a run's cost. */
export function fact(page, name) {
  return page.locator(".facts > div", { has: page.locator("dt").getByText(name, { exact: true }) }).locator("dd");
}
