import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { Terminal } from "../test/tui/terminal.js";

const SIZE = { columns: 140, rows: 40 };
/** Linux counts a process's time in hundredths of a second. */
const TICK_MS = 10;
const SETTLE_MS = 10_000;

/**
 * The terminal board in tmux, on this scratch board. `firstFrame` and `change` have a sample a round, in milliseconds
 * until tmux has the text: from the program's start, and from a commit's own time. `idlePercent` is of one processor.
 */
export async function terminalBoard(box, rounds, idleSeconds = 20) {
  const terminal = new Terminal(box);
  try {
    await terminal.open([], SIZE);
    await terminal.shows("? keys");
    const { output, stdout } = terminal.start(["-C", "attach"], { keepStdin: true });
    const shown = (text) =>
      new Promise((resolve, reject) => {
        output.stdout = "";
        const timer = setTimeout(() => reject(new Error(`The board never showed ${text}`)), 20_000);
        stdout.on("data", function look() {
          if (!output.stdout.includes(text)) return;
          stdout.off("data", look);
          clearTimeout(timer);
          resolve(Date.now());
        });
      });

    const samples = { firstFrame: [], change: [] };
    for (let round = 0; round < rounds; round++) {
      await delay(500);
      const [frame, startedAt] = [shown("quit"), Date.now()];
      await terminal.tmux("respawn-pane", "-k", process.execPath, box.program, "tui");
      samples.firstFrame.push((await frame) - startedAt);
    }

    for (let round = 0; round < rounds; round++) {
      await delay(500);
      const subject = `Change ${round} of ${process.pid}.`;
      const frame = shown(subject);
      const sent = await box.json(["send", "--as", "claude", "--to", "human", "--subject", subject, "--no-wake"]);
      samples.change.push((await frame) - Date.parse(sent.createdAt));
      await box.json(["cancel", sent.id, "--as", "claude", "--no-wake"]);
    }

    await delay(SETTLE_MS);
    const pid = await terminal.variable("pane_pid");
    const before = processorMs(pid);
    await delay(idleSeconds * 1000);
    return { ...samples, idlePercent: (processorMs(pid) - before) / (idleSeconds * 10) };
  } finally {
    await terminal.close();
  }
}

function processorMs(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
  return (Number(user) + Number(system)) * TICK_MS;
}
