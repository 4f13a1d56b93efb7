// Makes a data folder a replica of a team's stream, whichever of the two has the board.
import { existsSync, mkdirSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { isoTime } from "../../base/time.ts";
import { renamePatiently } from "../../system/files.ts";
import { Chain } from "../journal/chain.ts";
import type { Position } from "../journal/format.ts";
import type { Journal } from "../journal/journal.ts";
import { diverged } from "./failures.ts";
import type { RemoteJournal } from "./journal.ts";
import type { Message } from "./stream.ts";

/** How many commits are on their way at once. */
const WINDOW = 256;
const BOARD_FILES = ["head", "board.json", "archive", "activity.jsonl", "activity.jsonl.sums", "runs", "notes"];

/** Whether the local journal is the start of the team's, the other way round, or neither. */
export async function compare<Event>(
  file: Journal<Event>,
  position: Position,
  { stream }: RemoteJournal<Event>,
): Promise<{ relation: "behind" | "ahead" | "apart"; last: Message }> {
  const last = await stream.last();
  if (position.seq === 0 || position.id === last.head.id) return { relation: "behind", last };
  if (last.head.seq < position.seq) {
    let hasIt = last.head.id === null;
    if (!hasIt) new Chain().follow(file, ({ id }) => (hasIt ||= id === last.head.id));
    return { relation: hasIt ? "ahead" : "apart", last };
  }
  let [low, high] = [1, last.sequence];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((await stream.at(middle)).head.seq < position.seq) low = middle + 1;
    else high = middle;
  }
  return { relation: (await stream.at(low)).head.id === position.id ? "behind" : "apart", last };
}

/** Sends the commits that the team lacks. One that is interrupted goes on where it was. */
export async function publish<Event>(file: Journal<Event>, upTo: number, remote: RemoteJournal<Event>): Promise<void> {
  const { stream } = remote;
  let { sequence, head } = await stream.last();
  const resumeAt = head;
  let window: Awaited<ReturnType<typeof remote.pack>>[] = [];
  const sendWindow = async () => {
    const outcomes = await Promise.allSettled(
      window.map(({ label, data }, index) => stream.send(sequence + index, label, data)),
    );
    for (const [index, { label, data }] of window.entries()) {
      const isThere = async () => (await stream.at(sequence + index + 1)).id === label.id;
      if (outcomes[index]?.status === "fulfilled" || (await stream.put(sequence + index, label, data))) continue;
      if (!(await isThere())) throw diverged("was being published while another machine wrote to the team");
    }
    sequence += window.length;
    window = [];
    remote.onProgress?.(head.seq, upTo);
  };

  let isPast = resumeAt.id === null;
  let bytes = 0;
  for (const { commit, start, end } of new Chain().commitsIn(file.asWritten())) {
    const length = end - start;
    if (commit.seq > upTo) break;
    if (!isPast) {
      isPast = commit.id === resumeAt.id;
      continue;
    }
    bytes += length;
    // A large commit's parts come after all that is before it.
    if (window.length === WINDOW || bytes > stream.room) {
      await sendWindow();
      bytes = length;
    }
    const message = await remote.pack(commit, head.id, upTo);
    sequence = Math.max(sequence, message.label.parts?.at(-1) ?? 0);
    window.push(message);
    head = message.label.head;
  }
  await sendWindow();
}

/** Moves the board into a folder of its own, which AGENTBRIDGE_HOME can name, and returns that. */
export function setAside(folder: string): string {
  const aside = join(folder, `set-aside-${isoTime(Date.now()).replace(/\W/g, "")}`);
  mkdirSync(aside, { mode: 0o700 });
  const move = (from: string, to: string) => {
    for (const name of BOARD_FILES) if (existsSync(join(from, name))) renamePatiently(join(from, name), join(to, name));
  };
  try {
    move(folder, aside);
  } catch (error) {
    // Windows does not move a folder in which a file is open, and half a board is of no use in either place.
    move(aside, folder);
    rmdirSync(aside);
    throw error;
  }
  return aside;
}
