import { chromium } from "playwright-core";

export const DESKTOP = { width: 1360, height: 860 };
export const PHONE = { width: 375, height: 740 };

/**
 * Debian's Chromium, with the home folder of a scratch machine. It can resolve no name, so it reaches only loopback.
 * The `program` "chromium-headless-shell" is the same engine without the browser's own windows and services.
 */
export function launchBrowser(box, program = "chromium") {
  return chromium.launch({
    executablePath: `/usr/bin/${program}`,
    env: { HOME: box.home, PATH: "/usr/bin:/bin" },
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}

/** Goes to a view, such as `tasks/3`, and resolves once all of it is drawn. */
export async function visit(page, path) {
  await page.evaluate((hash) => {
    if (location.hash === hash) return undefined;
    location.hash = hash;
    return new Promise((resolve) => addEventListener("hashchange", () => resolve(), { once: true }));
  }, `#/${path}`);
  await drawn(page);
}

export async function drawn(page) {
  await page.locator("h1").waitFor();
  await page.locator(".loading").first().waitFor({ state: "detached" });
  await page.evaluate(() => document.fonts.ready);
}
