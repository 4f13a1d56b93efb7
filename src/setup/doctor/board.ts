import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Board, tasksInPlay } from "../../board/board.ts";
import type { BoardEvent } from "../../board/events.ts";
import { callsToAct, HUMAN, type Notice } from "../../board/task.ts";
import type { Page } from "../../board/task-table.ts";
import { count, oneLine, shorten } from "../../board/text.ts";
import { duration, MINUTE } from "../../board/time.ts";
import { BOARD_MODEL } from "../../store/board-store.ts";
import { readDerived } from "../../store/derived-file.ts";
import { readHead } from "../../store/head.ts";
import { membershipOf } from "../../store/membership.ts";
import { Notes } from "../../store/notes.ts";
import { Replica } from "../../store/replica.ts";
import { failure, ok, type Result, warning } from "./finding.ts";

const STUCK_AFTER = 10 * MINUTE;
const MAX_LISTED = 5;
const REBUILD = "Run `agentbridge clean`. That rebuilds the file, and nothing is lost.";

type BoardReplica = Replica<Board, BoardEvent>;

/** Unlike every other command, this mends nothing and records nothing. */
export async function readBoard(data: string): Promise<BoardReplica> {
  const replica = new Replica(data, BOARD_MODEL);
  await replica.catchUp();
  return replica;
}

export async function checkJournal(replica: BoardReplica): Promise<Result[]> {
  const { folder: data, journal, chain } = replica;
  // Commands read only what follows board.json, so they can miss damage further back.
  const whole = await replica.survey();
  const damage = chain.damage ?? whole.damage;
  const isShared = membershipOf(data) !== undefined;
  if (damage) {
    const fix = "Keep a copy of the folder, then run `agentbridge clean`. That restates the board from what is left.";
    const anew = "Run `agentbridge remote connect --set-aside`, which fetches the team's board anew.";
    return [failure(`${journal.path} is damaged: ${damage.description}.`, isShared ? anew : fix)];
  }
  const { seq } = chain.position;
  if (seq === 0) return [ok("The board is empty.")];
  const from = whole.recoveredAt === undefined ? "" : ` from its recovery in entry ${whole.recoveredAt}`;
  return [
    ok(`The journal is whole${from}, up to entry ${seq}.`),
    ...checkSnapshot(replica),
    ...checkOtherFiles(replica),
  ];
}

function checkSnapshot({ snapshotPath, chain, isWorthSaving, wasRebuilt }: BoardReplica): Result[] {
  const fix = "Run `agentbridge board` where it may write the folder. That rebuilds the file, and nothing is lost.";
  const file = readDerived(snapshotPath);
  if (typeof file === "string") return [warning(`${snapshotPath} is ${file}.`, fix)];
  if (file.isUnchecked) return [warning(`${snapshotPath} is of format 1, and has no checksum.`, fix)];
  if (wasRebuilt) return [warning(`${snapshotPath} may not agree with the journal.`, fix)];
  if (!file.pages.every(isSound)) return [warning(`${snapshotPath} has a damaged page.`, REBUILD)];
  const lag = chain.position.seq - file.position.seq;
  if (lag <= 0) return [];
  const message = `${snapshotPath} is ${count(lag, "commit")} behind the journal`;
  return [isWorthSaving ? warning(`${message}.`, fix) : ok(`${message}, as it may be on a large board.`)];
}

function isSound(page: Page): boolean {
  try {
    return page.read().length === page.count;
  } catch {
    return false;
  }
}

function checkOtherFiles({ folder, archive, journal }: BoardReplica): Result[] {
  const head = join(folder, "head");
  const damaged = [
    ...archive.unsoundFiles(),
    // A writer may have been caught between two values.
    ...(existsSync(head) && !readHead(head) && !readHead(head) ? [head] : []),
    ...(readDerived(journal.oldSums.path) === "unreadable" ? [journal.oldSums.path] : []),
  ];
  const notes = new Notes(folder, journal).damaged().map((name) => join(folder, "notes", name));
  return [
    ...damaged.slice(0, MAX_LISTED).map((path) => warning(`${path} is damaged or missing.`, REBUILD)),
    ...notes
      .slice(0, MAX_LISTED)
      .map((path) => warning(`${path} is damaged.`, "Make any change, which removes it. Its news is told again.")),
  ];
}

export function checkDeliveries({ state }: BoardReplica): Result[] {
  const now = Date.now();
  // What was sent with --no-wake, to anyone or to the person is meant to wait.
  const isStuck = ({ kind, to, wake, hold, at }: Notice) =>
    callsToAct(kind) &&
    Boolean(wake && to && to !== HUMAN) &&
    ((hold !== undefined && hold.reason !== "backoff") || now - Date.parse(at) > STUCK_AFTER);
  const stuck = tasksInPlay(state, ({ notices, holder }) => notices.some(isStuck) || Boolean(holder?.left)).sort(
    (a, b) => Number(a.id) - Number(b.id),
  );
  if (stuck.length === 0) return [ok("No delivery is stuck.")];

  const listed = stuck.slice(0, MAX_LISTED).map(({ id, notices }) => {
    const fix = `Run \`agentbridge why ${id}\`.`;
    const notice = notices.find(isStuck);
    if (!notice) return warning(`Task ${id} was left unfinished by a session that has ended.`, fix);
    const { to, at, hold } = notice;
    const cause = hold ? `: ${shorten(oneLine(hold.detail), 200)}` : "";
    const message = `Task ${id} has waited ${duration(now - Date.parse(at))} for ${to}${cause}.`;
    return warning(message, fix);
  });
  const rest = stuck.length - listed.length;
  return rest > 0 ? [...listed, warning(`And ${count(rest, "more task")}.`, "Run `agentbridge board --all`.")] : listed;
}
