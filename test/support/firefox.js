// Debian's Firefox, over WebDriver BiDi. Playwright sends it commands that it does not have, so Puppeteer drives it.
import { launch } from "puppeteer-core";
import { expect } from "vitest";
import { DESKTOP } from "./browser.js";
import { startServer } from "./server.js";

/** A fixture, whose function starts `ui` and follows its link. Firefox can resolve no name, so it reaches only loopback. */
export async function openInFirefox(box, use) {
  const browser = await launch({
    browser: "firefox",
    executablePath: "/usr/bin/firefox-esr",
    env: { HOME: box.home, PATH: "/usr/bin:/bin" },
    extraPrefsFirefox: { "network.dns.disabled": true },
    defaultViewport: DESKTOP,
    timeout: 120_000,
  });
  const faults = [];
  try {
    await use(async () => {
      const server = await startServer(box, { command: "ui", env: {} });
      const page = await browser.newPage();
      page.setDefaultTimeout(60_000);
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("dialog", (dialog) => dialog.accept());
      await page.goto(server.link);
      return {
        page,
        // By the keyboard, as a click can miss a control that a live change has just moved.
        async press(name, within = "main") {
          const control = await page.waitForFunction(controlCalled, {}, name, within);
          await control.press("Enter");
        },
        shows: (text) => page.waitForFunction((wanted) => document.body.textContent.includes(wanted), {}, text),
      };
    });
  } finally {
    await browser.close();
  }
  expect(faults).toEqual([]);
}

function controlCalled(name, within) {
  const controls = [...document.querySelectorAll(`${within} :is(a, button)`)];
  return controls.find(({ ariaLabel, textContent }) => (ariaLabel ?? textContent) === name);
}
