// The review of a large change on both screens. Alone: npm run build && node bench/review.js [ROUNDS]
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { DESKTOP, drawn, launchBrowser } from "../test/support/browser.js";
import { Scratch } from "../test/support/scratch.js";
import { startServer } from "../test/support/server.js";
import { stageChange } from "../test/support/staged-change.js";
import { painted } from "./dashboard.js";
import { against, header, median, row } from "./table.js";
import { tuiReviews } from "./tui.js";

const FILES = 200;
/** Half of a file's are changed, so it has as many removed and added ones together, beside its context. */
const LINES = 100;
/** In pixels for each frame, which is about 30 screens a second, as when Page Down is held. */
const SCROLL_STEP = 400;

export async function printReview(rounds) {
  const box = new Scratch();
  try {
    const { firstViews, inTerminal, Unified, ...others } = await measure(box, rounds);
    const longest = (tasks) =>
      tasks.length > 0 ? against(100, Math.max(...tasks), " ms", 0) : "none over 50 ms (limit 100)";
    header("The review of 200 files and 20,000 changed lines", "Measured");
    row("From the click until its first file shows", against(1000, median(firstViews), " ms", 0));
    row("The same in `tui`, from the key", against(1000, median(inTerminal), " ms", 0));
    row("The longest task while scrolling to the end", longest(Unified));
    row("The same side by side", longest(others["Side by side"]));
  } finally {
    box.remove();
  }
}

function filesWith(limit) {
  const line = (file, index) =>
    `export const price${file}_${index} = (cart: Cart) => round(cart.total * ${index % 10 < 5 ? limit : 1}, "EUR"); // In cents.\n`;
  const textOf = (file) => Array.from({ length: LINES }, (_, index) => line(file, index)).join("");
  return Object.fromEntries(
    Array.from({ length: FILES }, (_, file) => [`src/part${file % 10}/file${file}.ts`, textOf(file)]),
  );
}

async function measure(box, rounds) {
  const change = { files: filesWith(2), rounds: [{ files: filesWith(3), result: "Done" }] };
  await stageChange(box, { agent: "coder", subject: "Raise the prices", ...change });
  const times = { firstViews: [], inTerminal: await tuiReviews(box, rounds, "price0_0") };
  const browser = await launchBrowser(box);
  try {
    for (let round = 1; round <= rounds; round++) {
      const server = await startServer(box, { command: "ui", env: {} });
      const page = await browser.newPage({ viewport: DESKTOP });
      await page.goto(server.link);
      const link = await page.getByRole("link", { name: "Review the change" }).elementHandle();
      await delay(500);
      const start = Date.now();
      await link.evaluate((element) => element.click());
      times.firstViews.push((await painted(page, "price0_0", ".code-row")) - start);
      for (const layout of round === rounds ? ["Unified", "Side by side"] : [])
        times[layout] = await scrolled(page, layout);
      await page.close();
      await server.stop();
    }
  } finally {
    await browser.close();
  }
  return times;
}

/** The durations of the page's long tasks, from its top to its end. */
async function scrolled(page, layout) {
  await page.locator(".segments").getByText(layout).click();
  await drawn(page);
  await page.locator(".is-keyword").first().waitFor();
  const durations = await page.evaluate(async (step) => {
    const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const main = document.querySelector("main");
    const found = [];
    await frame();
    new PerformanceObserver((list) => found.push(...list.getEntries().map(({ duration }) => duration))).observe({
      type: "longtask",
    });
    while (main.scrollTop + main.clientHeight < main.scrollHeight - 1) {
      main.scrollBy(0, step);
      await frame();
    }
    await new Promise((resolve) => setTimeout(resolve, 500));
    return found;
  }, SCROLL_STEP);
  await page.locator(".file:last-of-type .is-keyword").last().waitFor();
  return durations;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await printReview(Number(process.argv[2] ?? 5));
