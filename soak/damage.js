// Damage to the data folder. It goes by docs/storage.md, and notes exactly what it has destroyed.
import * as fs from "node:fs";
import { join } from "node:path";
import { until } from "../test/support/scratch.js";

/** Each gives a file's new bytes, or nothing to remove it. */
const SPOILERS = [
  () => undefined,
  (bytes) => bytes.subarray(0, bytes.length >> 1),
  (bytes) => Buffer.alloc(bytes.length),
  (bytes) => String(bytes).replace(/m\d+m/g, "m0m"),
];

/** These may lose nothing, and so are done while the agents work. */
export const DERIVED_DAMAGE = {
  "board.json spoilt": (soak) => spoil(["board.json"], soak),
  "archive file spoilt": async (soak) => spoil(await someShelf(soak), soak),
  "board.json, head and archive file spoilt": async (soak) =>
    spoil(["board.json", "head", ...(await someShelf(soak))], soak),
};

/** These are done while nobody writes, or it could not be said what `board.json` had at the time. */
export const JOURNAL_DAMAGE = {
  "journal overwritten in the middle": (soak) =>
    damageJournal(soak, (path, journal) => {
      const start = journal.indexOf("\n", soak.random.below(journal.length >> 1)) + 1;
      const end = Math.min(journal.indexOf("\n", start + 4000), journal.length - 1);
      const fd = fs.openSync(path, "r+");
      fs.writeSync(fd, Buffer.alloc(end - start), 0, end - start, start);
      fs.closeSync(fd);
      return journal.subarray(start, end);
    }),
  "journal cut short": (soak) => damageJournal(soak, cutShort),
  "journal cut short, and board.json gone": (soak) => damageJournal(soak, cutShort, { losesBoard: true }),
};

async function someShelf({ box, random }) {
  const folder = join(box.data, "archive");
  const shelves = () =>
    (fs.existsSync(folder) ? fs.readdirSync(folder) : []).filter((name) => /^tasks.*json$/.test(name));
  // A short run closes too few tasks for housekeeping to archive any.
  if (shelves().length === 0) await box.json("clean --all");
  return shelves().length > 0 ? [join("archive", random.pick(shelves()))] : [];
}

async function spoil(names, { box, random, visitor, gossip }) {
  for (const path of names.map((name) => join(box.data, name))) {
    const bytes = fs.existsSync(path) ? random.pick(SPOILERS)(fs.readFileSync(path)) : undefined;
    // By a rename, as an editor saves, so that no reader gets the new bytes with the old file's time.
    if (bytes === undefined) fs.rmSync(path, { force: true });
    else fs.renameSync(box.write("spoilt", bytes), path);
  }
  // A server has the board in memory, so only a new process has to make do with the files.
  await visitor.call({ verb: "show", task: random.pick(gossip.sent).task });
}

/** In the middle of the last line but one. */
function cutShort(path, journal) {
  const last = journal.lastIndexOf("\n", -2);
  const start = journal.lastIndexOf("\n", last - 1) + 1;
  fs.truncateSync(path, start + 40);
  return journal.subarray(start);
}

async function damageJournal({ box, ledger, visitor }, destroy, { losesBoard = false } = {}) {
  const send = () => visitor.write("send", { to: visitor.name });
  // A file of the archive is mended only once it is read. Until then the journal has the only copy of its tasks.
  await box.json("board --all --limit 1");
  // Nobody goes on with these tasks, so losing one changes no later answer.
  await send();
  await send();
  const [path, board, head] = ["activity.jsonl", "board.json", "head"].map((name) => join(box.data, name));
  // File times are coarse, and no real damage comes within the same tick as a commit.
  await until(() => Date.now() > fs.statSync(head).mtimeMs + 20);

  const journal = fs.readFileSync(path);
  const savedSeq = losesBoard ? 0 : JSON.parse(fs.readFileSync(board, "utf8")).position.seq;
  if (losesBoard) fs.rmSync(board);
  for (const line of String(destroy(path, journal)).split("\n")) {
    const seq = Number(/^\{"v":1,"seq":(\d+)/.exec(line)?.[1]);
    // A recovery or a restored task only repeats texts of other lines.
    const marks = [...line.matchAll(/"type":"task\.(?:sent|changed)"[^{]*?"body":"(m\d+m)/g)].map(([, mark]) => mark);
    ledger.destroyed.lines.push(...marks);
    if (seq > savedSeq) ledger.destroyed.commits.push(...marks);
  }
  // This writer must restate the board. Otherwise the next damage to board.json would lose more, and be found out.
  await send();
}
