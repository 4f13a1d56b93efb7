// Goes through every view of the dashboard, as somebody would who has no mouse, poor sight, or only a phone.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { DESKTOP, drawn, PHONE, visit } from "./browser.js";
import { until } from "./scratch.js";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const CONTROLS = "a[href], button, input, select, textarea, summary";

/** One name for all the pages that one route draws, such as `tasks/*`. */
function routeOf(path) {
  return path.replace(/\?.*/, "").replace(/\/[^/]+/, "/*");
}

/**
 * Follows the links from the first page, so that a new view cannot be forgotten, and opens each view's dialogs. `more`
 * is for further pages of a route. Returns the routes that it has met, and what is wrong with them.
 */
export async function walk(page, more = []) {
  await page.evaluate(AXE);
  const routes = new Set([""]);
  const dialogs = new Set();
  const paths = ["", ...more];
  const faults = [];
  // The loop also reaches the paths that are added while it runs.
  for (const path of paths) {
    await visit(page, path);
    const links = await page
      .locator("a[href^='#/']")
      .evaluateAll((all) => all.map((link) => link.getAttribute("href").slice(2)));
    for (const link of links) {
      if (!routes.has(routeOf(link)) && !paths.includes(link)) paths.push(link);
      routes.add(routeOf(link));
    }
    faults.push(...(await faultsOf(page, `#/${path}`, "body")));
    for (const opener of await page.locator("[aria-haspopup=dialog]").all()) {
      const name = await opener.innerText();
      if (dialogs.has(name)) continue;
      dialogs.add(name);
      await opener.press("Enter");
      await page.getByRole("dialog").waitFor();
      await drawn(page);
      for (const summary of await page.locator("dialog summary").all()) await summary.press("Enter");
      faults.push(...(await faultsOf(page, name, "dialog")));
      await page.keyboard.press("Escape");
      await page.getByRole("dialog").waitFor({ state: "detached" });
    }
  }
  return { routes: [...routes].sort(), dialogs: [...dialogs].sort(), faults };
}

/** The same checks for what is on screen now. */
export async function faultsHere(page, root = "body") {
  await page.evaluate(AXE);
  return faultsOf(page, new URL(page.url()).hash, root);
}

async function faultsOf(page, place, root) {
  const check = async (options) => {
    const { violations } = await page.evaluate(
      ([root, only]) => window.axe.run(root === "body" ? document : root, { resultTypes: ["violations"], ...only }),
      [root, options],
    );
    return violations.map(({ id, nodes }) => `${id} at ${nodes[0].target}`);
  };
  await page.emulateMedia({ colorScheme: "light" });
  const faults = await check({});
  await page.emulateMedia({ colorScheme: "dark" });
  faults.push(...(await check({ runOnly: ["color-contrast", "link-in-text-block"] })).map((one) => `dark, ${one}`));
  faults.push(...(await outOfReach(page, root)));
  await page.setViewportSize(PHONE);
  const fits = ([width, root]) => {
    const box = root === "body" ? document.documentElement : document.querySelector(root);
    return box.scrollWidth <= Math.min(width, box.clientWidth);
  };
  await until(() => page.evaluate(fits, [PHONE.width, root]), { what: `${place} to fit a phone` });
  await page.setViewportSize(DESKTOP);
  return faults.map((fault) => `${place}: ${fault}`);
}

/** Presses Tab until the focus has gone round, and names the controls that it has not reached. */
async function outOfReach(page, root) {
  const most = await page.evaluate(
    ([root, controls]) => {
      const isOffered = (one) => one.checkVisibility() && !one.disabled && one.getAttribute("tabindex") !== "-1";
      window.unreached = new Set([...document.querySelector(root).querySelectorAll(controls)].filter(isOffered));
      window.noteFocus ??= ({ target }) => window.unreached.delete(target);
      addEventListener("focusin", window.noteFocus);
      window.noteFocus({ target: document.activeElement });
      return window.unreached.size;
    },
    [root, CONTROLS],
  );
  const left = () =>
    page.evaluate(() =>
      [...window.unreached].filter((one) => one.isConnected).map((one) => one.outerHTML.slice(0, 120)),
    );
  // Scrolling boxes and the browser's own bar take some presses too.
  for (let presses = 0; presses < most + 20; ) {
    const batch = Math.max(1, (await left()).length);
    for (let press = 0; press < batch; press++, presses++) await page.keyboard.press("Tab");
    if ((await left()).length === 0) return [];
  }
  return (await left()).map((html) => `Tab does not reach ${html}`);
}
