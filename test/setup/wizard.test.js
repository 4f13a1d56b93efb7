import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import which from "which";
import { until } from "../support/scratch.js";
import { test } from "./machine.js";

const TMUX = which.sync("tmux", { nothrow: true });
const CONFIG = ".config/agentbridge/config.json";

/** Runs setup in a terminal, and at each text presses its keys. Returns the last screen. */
async function answer(box, steps) {
  const tmux = (...args) =>
    box.spawn(TMUX, ["-S", join(box.root, "tmux"), ...args], { env: { LANG: "C.UTF-8" } }).ended;
  const screenWith = (text) =>
    until(
      async () => {
        const { stdout } = await tmux("capture-pane", "-p");
        return stdout.includes(text) && stdout;
      },
      { what: text },
    );
  await tmux(
    "new-session",
    "-d",
    "-x",
    "200",
    "-y",
    "60",
    "/bin/sh",
    "-c",
    'agentbridge setup; echo "exit $?"; read _',
  );
  try {
    for (const [text, ...keys] of steps) {
      await screenWith(text);
      await tmux("send-keys", ...keys);
    }
    return await screenWith("exit ");
  } finally {
    await tmux("kill-server");
  }
}

test.skipIf(!TMUX)(
  "the wizard wires the chosen hosts, and stores the ceiling among the user's comments",
  async ({ box, home }) => {
    home.write(CONFIG, '{\n  // Careful\n  "ceiling": "plan", // for now\n}\n');
    const screen = await answer(box, [
      ["Which agents", "Space", "Enter"],
      ["at most?", "Up", "Enter"],
    ]);
    expect(screen).toMatch(/Codex: wired[\s\S]*exit 0/);
    expect(existsSync(home.path(".claude"))).toBe(false);
    expect(home.text(CONFIG)).toBe('{\n  // Careful\n  "ceiling": "read-only", // for now\n}\n');
  },
);

test.skipIf(!TMUX)("a wizard that is canceled changes nothing", async ({ box, home }) => {
  const screen = await answer(box, [
    ["Which agents", "Enter"],
    ["at most?", "C-c"],
  ]);
  expect(screen).toMatch(/nothing was changed[\s\S]*exit 1/);
  expect(home.snapshot()).toEqual({});
});
