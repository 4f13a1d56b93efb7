import { setTimeout as delay } from "node:timers/promises";
import { DESKTOP, launchBrowser, visit } from "../test/support/browser.js";
import { startServer } from "../test/support/server.js";
import { edits } from "./changes.js";

/**
 * Milliseconds until the first view is painted, from the start of loading the link into a browser with an empty cache and a
 * server that has answered nothing yet; and from a commit until its change is painted, in that view and on the board.
 */
export async function dashboardTimes(box, rounds) {
  const browser = await launchBrowser(box);
  const times = { firstViews: [], needs: [], board: [] };
  try {
    for (let round = 1; round <= rounds; round++) {
      const server = await startServer(box, { command: "ui", env: {} });
      const page = await browser.newPage({ viewport: DESKTOP });
      await delay(500);
      const start = Date.now();
      await page.goto(server.link, { waitUntil: "commit" });
      times.firstViews.push((await painted(page, "Waiting for you")) - start);
      if (round === rounds) {
        times.needs = await editsOn(page, box, rounds * 2);
        await visit(page, "board");
        times.board = await editsOn(page, box, rounds * 2);
      }
      await page.close();
      await server.stop();
    }
  } finally {
    await browser.close();
  }
  return times;
}

async function editsOn(page, box, rounds) {
  await painted(page, "upload client");
  return edits(box, rounds, (subject) => painted(page, subject), await page.innerText("body"));
}

/** The time just after the first frame that has these words, in the first element that fits `within`. */
export function painted(page, words, within = "body") {
  return page.evaluate(
    ([wanted, selector]) =>
      new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error(`The page never showed ${wanted}`)), 20_000);
        const observer = new MutationObserver(look);
        function look() {
          if (!document.querySelector(selector)?.textContent.includes(wanted)) return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
        }
        observer.observe(document, { subtree: true, childList: true, characterData: true });
        look();
      }),
    [words, within],
  );
}
