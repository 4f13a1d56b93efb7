import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { Terminal } from "../test/tui/terminal.js";

const SIZE = { columns: 140, rows: 40 };
const IDLE_SECONDS = 20;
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

/** Milliseconds from the time in a new task's commit until tmux has its subject, for each round. */
export function tuiChanges(box, rounds) {
  return withBoard(box, async (terminal) => {
    const shown = listen(terminal);
    const milliseconds = [];
    for (let round = 0; round < rounds; round++) {
      await delay(PAUSE_MS);
      const subject = `Change-${process.pid}-${Date.now()}`;
      const [shownAt, sent] = await Promise.all([
        shown(subject),
        box.json(["send", "--as", "claude", "--to", "human", "--subject", subject, "--no-wake"]),
      ]);
      milliseconds.push(shownAt - Date.parse(sent.createdAt));
      await box.json(["cancel", sent.id, "--as", "claude", "--no-wake"]);
    }
    return milliseconds;
  });
}

/** The share of one core that an open board uses while nothing happens. */
export function idleTuiPercent(box) {
  return withBoard(box, async (terminal) => {
    const pid = await terminal.program();
    const ticks = () => {
      const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
      return Number(fields[11]) + Number(fields[12]);
    };
    // The compiler and the collector go on for a moment.
    await delay(10_000);
    const before = ticks();
    await delay(IDLE_SECONDS * 1000);
    // A tick is a hundredth of a second.
    return (ticks() - before) / IDLE_SECONDS;
  });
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
