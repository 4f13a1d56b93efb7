// Damage to the data folder. It goes by docs/storage.md, and notes exactly what it has destroyed.
import * as fs from "node:fs";
import { join } from "node:path";
import { until } from "../test/support/scratch.js";
import { FLIPPED_WORD, WORD } from "./ledger.js";
import { allButServers, signalOwn } from "./machine.js";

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
  "bit flipped in board.json": (soak) => flipDerived(["board.json"], soak),
  "bit flipped in an archive file": async (soak) => flipDerived(await someShelf(soak), soak),
};

/** Each may lose the one commit that it hits. A recovery restates the whole board, so they come between rounds. */
export const JOURNAL_FLIPS = {
  "bit flipped in a long text of the journal": (soak) => flipLine(soak, { words: 150, aim: lastLetterOfWord }),
  "bit flipped in a text of the journal, and board.json gone": (soak) =>
    flipLine(soak, { words: 1, aim: lastLetterOfWord, losesBoard: true }),
  "bit flipped anywhere in a journal line": (soak) =>
    flipLine(soak, { words: 1, aim: anywhere, losesBoard: soak.random.below(2) === 0 }),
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

/** An aim gives the place in these bytes, and the bit there. */
function lastLetterOfWord(bytes, random) {
  const later = bytes.indexOf(WORD, random.below(bytes.length));
  const start = later < 0 ? bytes.lastIndexOf(WORD) : later;
  if (start < 0) return anywhere(bytes, random);
  const bit = WORD.at(-1).charCodeAt(0) ^ FLIPPED_WORD.at(-1).charCodeAt(0);
  return { at: start + Buffer.byteLength(WORD) - 1, bit };
}

function anywhere(bytes, { below }) {
  return { at: below(bytes.length), bit: 1 << below(8) };
}

/** As a disk does it: in place, and with the file's time kept. Returns the bytes before the one that was hit. */
function flip(path, aim) {
  const fd = fs.openSync(path, "r+");
  const { atimeMs, mtimeMs } = fs.fstatSync(fd);
  const bytes = fs.readFileSync(fd);
  const { at, bit } = aim(bytes);
  fs.writeSync(fd, Buffer.of(bytes[at] ^ bit), 0, 1, at);
  fs.futimesSync(fd, atimeMs / 1000, mtimeMs / 1000);
  fs.closeSync(fd);
  return bytes.subarray(0, at);
}

async function flipDerived(names, { box, random, visitor, gossip }) {
  for (const path of names.map((name) => join(box.data, name))) {
    for (const aim of [lastLetterOfWord, anywhere]) {
      if (!fs.existsSync(path)) return;
      const before = String(flip(path, (bytes) => aim(bytes, random)));
      const task = /^"id": ?"(\d+)"/.exec(before.slice(before.lastIndexOf('"id":')))?.[1];
      const hit = gossip.sent.findLast((sent) => sent.task === task) ?? random.pick(gossip.sent);
      await visitor.call({ verb: "show", task: hit.task });
    }
  }
}

async function flipLine({ box, ledger, random, visitor }, { words, aim, losesBoard }) {
  const send = (text) => visitor.write("send", { to: visitor.name, ...text });
  const { mark, task } = await send(ledger.text(random, words));
  // No commit after the one that is hit may go with it.
  await send();
  ledger.destroyed.lines.push(mark);
  ledger.destroyed.commits.push(mark);
  flip(join(box.data, "activity.jsonl"), (journal) => {
    const inLine = journal.lastIndexOf(`"body":"${mark}`);
    const start = journal.lastIndexOf("\n", inLine) + 1;
    const { at, bit } = aim(journal.subarray(start, journal.indexOf("\n", inLine)), random);
    return { at: start + at, bit };
  });
  if (losesBoard) fs.rmSync(join(box.data, "board.json"), { force: true });
  await visitor.call({ verb: "show", task, isOfDestroyed: true });
  await send();
}

/** In the middle of the last line but one. */
function cutShort(path, journal) {
  const last = journal.lastIndexOf("\n", -2);
  const start = journal.lastIndexOf("\n", last - 1) + 1;
  fs.truncateSync(path, start + 40);
  return journal.subarray(start);
}

async function damageJournal(soak, destroy, { losesBoard = false } = {}) {
  const { box, ledger, visitor } = soak;
  const [path, board, head] = ["activity.jsonl", "board.json", "head"].map((name) => join(box.data, name));
  const send = () => visitor.write("send", { to: visitor.name });
  // A file of the archive is mended only once it is read. Until then the journal has the only copy of its tasks.
  await box.json("board --all --limit 1");
  // Nobody goes on with these tasks, so losing one changes no later answer.
  const paused = new Set();
  for (let isLast = false; !isLast; ) {
    const marks = [(await send()).mark, (await send()).mark];
    await pauseAllButServers(soak, paused);
    const lines = String(fs.readFileSync(path).subarray(-100_000)).split("\n").slice(-3, -1);
    isLast = marks.every((mark, index) => lines[index].includes(mark));
  }
  // File times are coarse, and no real damage comes within the same tick as a commit.
  await until(() => Date.now() > fs.statSync(head).mtimeMs + 20);

  const journal = fs.readFileSync(path);
  const savedSeq = losesBoard ? 0 : JSON.parse(fs.readFileSync(board, "utf8")).position.seq;
  if (losesBoard) fs.rmSync(board);
  for (const line of String(destroy(path, journal)).split("\n")) {
    const seq = Number(/^\{"v":\d+,"seq":(\d+)/.exec(line)?.[1]);
    // A recovery or a restored task only repeats texts of other lines.
    const marks = [...line.matchAll(/"type":"task\.(?:sent|changed)"[^{]*?"body":"(m\d+m)/g)].map(([, mark]) => mark);
    ledger.destroyed.lines.push(...marks);
    if (seq > savedSeq) ledger.destroyed.commits.push(...marks);
  }
  // This writer must restate the board. Otherwise the next damage to board.json would lose more, and be found out.
  await send();
  signalOwn(box, "SIGCONT", [...paused]);
}

/** Until none is new, since one may have started another meanwhile. */
async function pauseAllButServers(soak, paused) {
  for (let size = -1; size !== paused.size; ) {
    size = paused.size;
    for (const pid of await allButServers(soak)) paused.add(pid);
    signalOwn(soak.box, "SIGSTOP", [...paused]);
  }
}
