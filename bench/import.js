// An import of 100,000 tasks, and the board that it leaves. Usage: node bench/import.js [SOURCE…], or `all` for each source.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Scratch } from "../test/support/scratch.js";
import { execute, executeWatched } from "./commands.js";
import { SOURCES, writeSource } from "./import-sources.js";
import { against, header, median, row } from "./table.js";

const TASKS = 100_000;
const ROUNDS = 15;
const LIMITS = { megabytes: 300, show: 2 };
/** Our own format. Its file is the export of the board before it. */
const OWN = "its export";

export function printImport(sources = ["beads"]) {
  const box = new Scratch();
  const file = join(box.root, "source.json");
  const measure = (label, args, ...more) => {
    const { stdout, value, megabytes } = executeWatched(box, [box.program, ...args]);
    if (!stdout.includes(`${TASKS} tasks`)) throw new Error(`${label}: ${stdout}`);
    const cells = more.map((cell) => cell());
    row(label, `${(value / 1000).toFixed(0)} s`, against(LIMITS.megabytes, megabytes, " MB", 0), cells[0] ?? "");
  };
  try {
    header("100,000 tasks, half of them open", "Time", "Peak memory", "`show` of one");
    for (const [index, source] of sources.entries()) {
      if (source === OWN) {
        measure("The same again, which adds nothing", ["import", file]);
        measure("An export of them", ["export", file, "--force"]);
      } else writeSource(source, TASKS, file);
      box.env.AGENTBRIDGE_HOME = join(box.home, `board-${index}`);
      measure(`An import from ${source}`, ["import", file], () => against(LIMITS.show, slowestShow(box), "×"));
    }
  } finally {
    box.remove();
  }
}

/** Of an open task and of an archived one, each with a long text. */
function slowestShow(box) {
  const commands = [["-e", "0"], ...["50025", "50026"].map((id) => [box.program, "show", id, "--full"])];
  const rounds = Array.from({ length: ROUNDS }, () => commands.map((args) => execute(box, args).value));
  const [bare, ...shows] = commands.map((_, index) => median(rounds.map((round) => round[index])));
  return Math.max(...shows) / bare;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const named = process.argv.slice(2);
  printImport(named[0] === "all" ? [...Object.keys(SOURCES), OWN] : named.length > 0 ? named : undefined);
}
