// Pictures every view of the dashboard, light, dark and on a phone, and renews the two pictures in docs/.
// Usage: npm run build && node scripts/screenshots.js FOLDER
import { join } from "node:path";
import { DESKTOP, drawn, launchBrowser, PHONE, visit } from "../test/support/browser.js";
import { processesIn } from "../test/support/processes.js";
import { CHECKOUT, Scratch } from "../test/support/scratch.js";
import { startServer } from "../test/support/server.js";
import { playReview } from "./screenshots/review.js";
import { playStory } from "./screenshots/story.js";

const LOOKS = {
  light: { viewport: DESKTOP, colorScheme: "light" },
  dark: { viewport: DESKTOP, colorScheme: "dark" },
  phone: { viewport: PHONE, colorScheme: "light", isMobile: true, hasTouch: true },
};
const PLACES = ["board", "agents", "guidance", "runs", "charts", "workflows", "report", "limits", "worktrees"];

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("Name the folder for the pictures: node scripts/screenshots.js FOLDER");
  process.exit(2);
}

const [empty, busy, reviewed] = [new Scratch(), new Scratch(), new Scratch()];
const browser = await launchBrowser(empty);
try {
  const { task, run, liveRun, workflow } = await playStory(busy);
  const places = { needs: "", ...Object.fromEntries(PLACES.map((place) => [place, place])) };
  const items = {
    task: `tasks/${task}`,
    run: `runs/${run}`,
    "live-run": `runs/${liveRun}`,
    workflow: `workflows/${workflow}`,
  };
  await picture(busy, "", { ...places, ...items, editor: "editor/feature" });
  await picture(empty, "empty-", { ...places, editor: "editor" });
  await pictureReview(reviewed, await playReview(reviewed));
} finally {
  await browser.close();
  for (const box of [empty, busy, reviewed]) {
    for (const pid of processesIn(box.root)) process.kill(pid, "SIGKILL");
    box.remove();
  }
}

async function pictureReview(box, task) {
  const server = await startServer(box, { command: "ui", env: {} });
  for (const [look, options] of Object.entries(LOOKS)) {
    const page = await browser.newPage({ ...options, reducedMotion: "reduce" });
    const shoot = (name) => page.screenshot({ path: join(folder, `${name}-${look}.png`) });
    await page.goto(server.link);
    await page.getByText("Live", { exact: true }).waitFor();
    await visit(page, `tasks/${task}`);
    await shoot("reviewed-task");
    await visit(page, `tasks/${task}/review`);
    if (look === "phone") await page.getByRole("button", { name: "charge.ts", exact: true }).click();
    await page.locator(".is-keyword").first().waitFor();
    await shoot("review");
    if (look === "light") await page.screenshot({ path: join(CHECKOUT, "docs", "review.png") });
    await page.getByRole("button", { name: "Side by side" }).click();
    await page.getByRole("button", { name: "Comment on line 7", exact: true }).first().click();
    await page.getByLabel("Your comment on line 7").fill("Make the pause a setting.");
    await shoot("review-split");
    await page.getByRole("button", { name: "Finish review" }).click();
    await shoot("review-verdict");
    await page.close();
  }
  await server.stop();
}

async function picture(box, prefix, views) {
  const server = await startServer(box, { command: "ui", env: {} });
  for (const [look, options] of Object.entries(LOOKS)) {
    const page = await browser.newPage({ ...options, reducedMotion: "reduce" });
    page.on("pageerror", (error) => console.error(error));
    const shoot = async (name) => {
      await drawn(page);
      await page.screenshot({ path: join(folder, `${prefix}${name}-${look}.png`), fullPage: look === "phone" });
    };
    await page.goto(server.url);
    if (prefix) await shoot("sign-in");
    await page.goto(server.link);
    await page.getByText("Live", { exact: true }).waitFor();
    for (const [name, path] of Object.entries(views)) {
      await visit(page, path);
      await shoot(name);
      if (`${prefix}${name}-${look}` === "needs-light")
        await page.screenshot({ path: join(CHECKOUT, "docs", "dashboard.png") });
    }
    await visit(page, "board");
    await page.getByRole("searchbox").fill("checkout");
    await shoot("search");
    await page.getByRole("button", { name: "New task" }).click();
    await shoot("new-task");
    await page.close();
  }
  await server.stop();
}
