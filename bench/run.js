// Prints the tables of docs/speed.md. Usage: npm run bench [-- ROUNDS [PART…]]
import { cpus } from "node:os";
import { printBacklog } from "./backlog.js";
import { printFaces, printServer } from "./faces.js";
import { printImport } from "./import.js";
import { printLanding } from "./landing.js";
import { printProxy } from "./proxy.js";
import { printRemote } from "./remote.js";
import { printReview } from "./review.js";
import { seed } from "./seed.js";
import * as tables from "./tables.js";
import { printWaiter } from "./waiter.js";

const [given = 16, ...wanted] = process.argv.slice(2);
const rounds = Number(given);

const seeded = [];
function once(sizes) {
  let box;
  return async () => {
    if (box) return box;
    box = await seed(sizes);
    seeded.push(box);
    return box;
  };
}
const usual = once({ open: 1000, entries: 100_000 });
const crowded = once({ open: 10_000, entries: 100_000 });
const old = once({ open: 1000, entries: 1_000_000 });

const PARTS = {
  // First, before the large boards swell this process, which slows every spawn by a good part of what is measured here.
  hooks: async () => tables.printQuietHooks(await usual(), rounds * 3),
  commands: async () => tables.printCommands([await usual(), await crowded(), await old()], rounds),
  latencies: async () => tables.printLatencies(await usual(), rounds * 3),
  backlog: async () => printBacklog(await usual()),
  checkouts: async () => tables.printCheckouts(await usual(), rounds / 2),
  landing: () => printLanding(3),
  asks: async () => tables.printAsks(await usual(), rounds / 2),
  waiter: printWaiter,
  proxy: async () => printProxy(await usual(), rounds / 2),
  floods: async () => tables.printFloods(await usual()),
  workflows: tables.printWorkflows,
  search: async () => tables.printSearches(await usual()),
  import: () => printImport(),
  captures: tables.printCaptures,
  wakes: tables.printIdleWakes,
  faces: async () => printFaces(await crowded()),
  review: () => printReview(5),
  // After all others on this board, as the load leaves its tasks there.
  server: async () => printServer(await usual()),
  team: () => printRemote(rounds / 2),
};

const unknown = wanted.find((name) => !Object.hasOwn(PARTS, name));
if (!(rounds >= 2) || unknown) {
  console.error(`Give the number of rounds, at least 2, and then any of: ${Object.keys(PARTS).join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, ${rounds} rounds.`);
try {
  for (const [name, print] of Object.entries(PARTS)) if (wanted.length === 0 || wanted.includes(name)) await print();
} finally {
  for (const box of seeded) box.remove();
}
