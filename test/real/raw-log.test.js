import { join } from "node:path";
import { expect } from "vitest";
import { until } from "../support/scratch.js";
import { Desk } from "./desk.js";
import { test } from "./fixtures.js";
import { programOf } from "./hosts/pinned.js";

const STEPS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

test("a capture of Claude Code reads as its conversation, also what has left the screen", async ({ box, rig }) => {
  const log = join(box.home, "coder.log");
  const program = programOf("claude");
  // Ahead of the link to the real program, which setup still gets, since it has no terminal.
  const recorder = `#!/bin/sh\n[ -t 1 ] && exec /usr/bin/script -qf -c "'${program}'" '${log}'\nexec '${program}' "$@"\n`;
  box.env.PATH = `${join(box.write("recorder/claude", recorder, 0o755), "..")}:${box.env.PATH}`;
  const window = await new Desk(box, rig).openClaude();
  for (const step of STEPS) {
    await window.enter(`Run step ${step} of the 日本語 migration`);
    await (await window.turn()).end();
    await until(async () => /That is all[^❯]*done/.test((await window.screen()).split(`step ${step} of`)[1]));
  }
  expect(await window.screen()).not.toContain("step 1 of");
  await window.enter("/exit");

  const lines = await until(async () => {
    const [capture] = (await box.json(["raw-log", log, "--lines", "1000"])).captures;
    return capture.lines.at(-1).startsWith("Script done") && capture.lines;
  });
  expect(lines.filter((line) => /Run step|That is all/.test(line))).toEqual(
    STEPS.flatMap((step) => [`❯ Run step ${step} of the 日本語 migration`, "● That is all."]),
  );
  expect(lines.join("\n")).not.toContain("running Stop hook");
});
