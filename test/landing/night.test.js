import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { init, limited } from "../ask/steps.js";
import { HOUR } from "../support/fixtures.js";
import { movableClock } from "../support/movable-clock.js";
import { test } from "./fixtures.js";

const CHECK = 'const has = require("node:fs").existsSync; process.exit(has("bug") && !has("fix") ? 1 : 0);';
const PRICE = { costUsd: 0.25, tokens: 120 };

/** In a session that was resumed, only these figures are the launch's own. */
function answers(result) {
  const big = { inputTokens: 100, outputTokens: 20, costUSD: PRICE.costUsd };
  return { say: JSON.stringify({ type: "result", result, model_usage_since_last_result: { big } }) };
}

const begins = (...files) => [init(), "claim", ...files.map((file) => ({ write: file }))];
const finishes = (...files) => [...begins(...files), "done --result Done", answers("Done")];

/** For each task, what its launches do. */
const NIGHT = [
  [finishes("1")],
  [finishes("2")],
  [[...begins("3-begun"), limited, { exit: 1 }], finishes("3")],
  [finishes("4")],
  [[...begins("5-begun"), { gate: "killed" }], finishes("5")],
  [finishes("6")],
  [finishes("7", "bug"), finishes("fix")],
  ...["8", "9", "10", "11"].map((file) => [finishes(file)]),
  [[...begins("12"), "question --body Tax?", answers("I have asked.")]],
];

test("a checklist goes through a rate limit, a kill, the hourly cap and a failing check by itself", async ({
  box,
  team,
  shop,
  crew,
}) => {
  shop.commit({ "night.cjs": CHECK });
  crew.set({ check: "node night.cjs" });
  // No setting shortens the hour of the cap, so the machine sleeps through it.
  const sleep = movableClock(box);
  team.desktop();
  team.configure({ wake: { cooldownMinutes: 0.05, launchesPerHour: 8 } });
  team.host("claude", NIGHT.flat());
  const plan = box.write("PLAN.md", NIGHT.map((_, index) => `- [ ] Part ${index + 1}\n`).join(""));
  await box.json(["import", plan, "--to", "claude", "--in-order"]);
  await box.json("wake claude");

  await team.reached("killed");
  process.kill(team.launches.at(-1).pid, "SIGKILL");
  await team.waiting();
  expect(team.launches).toHaveLength(8);
  sleep(HOUR);
  await expect.poll(() => team.launches.length, { timeout: 180_000 }).toBe(NIGHT.flat().length);
  await team.waiting(0);

  const filesOf = (launches) => launches.flat().flatMap((step) => step.write ?? []);
  const paidAmong = (launches) => launches.filter((steps) => steps.at(-1).say?.includes("costUSD")).length;
  const costOf = (launches) => ({
    runs: launches.length,
    costUsd: paidAmong(launches) * PRICE.costUsd,
    tokens: paidAmong(launches) * PRICE.tokens,
    runsWithoutCost: launches.length - paidAmong(launches),
  });
  const landed = NIGHT.slice(0, -1);
  for (const file of landed.flatMap(filesOf)) expect(readFileSync(join(box.project, file), "utf8")).toBe("claude\n");
  expect(existsSync(join(box.project, "12"))).toBe(false);
  expect(await box.json("report")).toMatchObject({
    landed: landed.map((launches, index) => ({
      id: String(index + 1),
      size: { files: filesOf(launches).length, added: filesOf(launches).length, removed: 0 },
      check: { result: "passed" },
      cost: costOf(launches),
    })),
    completed: [],
    failed: [],
    needs: [{ id: "12", kind: "question", text: "Tax?" }],
    cost: costOf(NIGHT.flat()),
  });
  const ofLimits = team.notifications.flatMap(({ message }) => /wake\.\w+/.exec(message) ?? []);
  expect(ofLimits.filter((setting) => setting === "wake.launchesPerHour")).toHaveLength(1);
});
