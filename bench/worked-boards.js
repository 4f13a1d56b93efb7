// The everyday commands on boards that a team has worked on. Usage: node bench/worked-boards.js [ROUNDS]
import { fileURLToPath } from "node:url";
import { execute, executeWatched, sampleMegabytes, sampleMilliseconds } from "./commands.js";
import { seed } from "./seed.js";
import { against, header, median, row } from "./table.js";

const INBOX = ["inbox", "--as", "gemini"];
/** For 1,000 and for 10,000 open tasks. */
const LIMITS = { read: [1.4, 2], write: [1.7, 2.5], megabytes: [60, 80] };

export async function printWorkedBoards(rounds) {
  const boxes = [];
  try {
    for (const open of [1000, 10_000]) boxes.push(await seed({ open, entries: 100_000, isWorkedOn: true }));
    const inboxes = boxes.map(() => []);
    const samples = sampleMilliseconds(boxes, rounds);
    for (let round = 0; round < rounds; round++) {
      for (const [board, box] of boxes.entries()) {
        samples[board].node.push(execute(box, ["-e", "0"]).value);
        inboxes[board].push(execute(box, [box.program, ...INBOX]).value);
      }
    }
    const bare = median(samples.flatMap(({ node }) => node));
    const boards = samples.map(({ node, ...commands }, board) => ({ ...commands, inbox: inboxes[board] }));

    header("Worked on", "1,000 open tasks", "10,000 open tasks");
    for (const label of Object.keys(boards[0])) {
      const limits = /^(status|inbox)/.test(label) ? LIMITS.read : LIMITS.write;
      row(label, ...boards.map((one, board) => against(limits[board], median(one[label]) / bare, "×")));
    }
    const slowest = boards.map((one) => `${(Math.max(...Object.values(one).flat()) / bare).toFixed(1)}×`);
    row("The slowest of all, which rewrites board.json", ...slowest);
    const peaks = sampleMegabytes(boxes).map((one, board) => {
      const { megabytes } = executeWatched(boxes[board], [boxes[board].program, ...INBOX]);
      return against(LIMITS.megabytes[board], Math.max(megabytes, ...Object.values(one).flat()), " MB", 0);
    });
    row("Peak memory", ...peaks);
  } finally {
    for (const box of boxes) box.remove();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await printWorkedBoards(Number(process.argv[2] ?? 30));
