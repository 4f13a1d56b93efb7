import { setTimeout as delay } from "node:timers/promises";
import { Terminal } from "../test/tui/terminal.js";
import { edits } from "./changes.js";
import { idlePercent } from "./idle.js";

const SIZE = { columns: 140, rows: 40 };
/** So that a round does not pay for the one before. */
const PAUSE_MS = 500;

/** Milliseconds from the program's start until tmux has its first frame, for each round. */
export function tuiFirstViews(box, rounds) {
  return withBoard(box, async (terminal) => {
    const shown = listen(terminal);
    const milliseconds = [];
    for (let round = 0; round < rounds; round++) {
      await delay(PAUSE_MS);
      // The last line of a frame.
      const [frame, startedAt] = [shown("quit"), Date.now()];
      await terminal.tmux("respawn-pane", "-k", process.execPath, box.program, "tui");
      milliseconds.push((await frame) - startedAt);
    }
    return milliseconds;
  });
}

/** Milliseconds from `v` and Enter on the first of Needs you until tmux has `word`, in a new process each round. */
export function tuiReviews(box, rounds, word) {
  return withBoard(box, async (terminal) => {
    const shown = listen(terminal);
    const milliseconds = [];
    for (let round = 0; round < rounds; round++) {
      await terminal.tmux("respawn-pane", "-k", process.execPath, box.program, "tui");
      await terminal.shows("v diff");
      await delay(PAUSE_MS);
      const [file, startedAt] = [shown(word), Date.now()];
      await terminal.keys("v", "Enter");
      milliseconds.push((await file) - startedAt);
    }
    return milliseconds;
  });
}

export function tuiChanges(box, rounds) {
  return withBoard(box, async (terminal) => {
    await terminal.keys("2");
    await terminal.shows("upload client");
    return edits(box, rounds, listen(terminal), await terminal.screen());
  });
}

export function idleTuiPercent(box) {
  return withBoard(box, async (terminal) => idlePercent(await terminal.program()));
}

async function withBoard(box, measure) {
  const terminal = new Terminal(box);
  try {
    await terminal.open([], SIZE);
    await terminal.shows("? keys");
    return await measure(terminal);
  } finally {
    await terminal.close();
  }
}

/** tmux's control mode reports output as it arrives. The function resolves to the time when a word next does. */
function listen(terminal) {
  const { output, stdout } = terminal.start(["-C", "attach"], { keepStdin: true });
  return (word) =>
    new Promise((resolve, reject) => {
      output.stdout = "";
      const timer = setTimeout(() => reject(new Error(`The board never showed ${word}`)), 20_000);
      stdout.on("data", function look() {
        if (!output.stdout.includes(word)) return;
        stdout.off("data", look);
        clearTimeout(timer);
        resolve(Date.now());
      });
    });
}
