import { existsSync } from "node:fs";
import { join } from "node:path";
import { detailText } from "../../base/attempt-detail.ts";
import { count, oneLine, shorten } from "../../base/text.ts";
import { duration, MINUTE } from "../../base/time.ts";
import type { Board } from "../../board/model/board.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { callsToAct, type Task } from "../../board/model/task.ts";
import type { BoardView } from "../../board/model/view.ts";
import { oversightOf } from "../../board/oversight/oversight.ts";
import { troubleOf } from "../../board/oversight/trouble.ts";
import { BOARD_MODEL } from "../../store/board-store.ts";
import { readDerived } from "../../store/journal/derived-file.ts";
import { readHead } from "../../store/journal/head.ts";
import type { Section } from "../../store/journal/layout.ts";
import { membershipOf } from "../../store/replica/membership.ts";
import { PendingReceipts } from "../../store/replica/pending-receipts.ts";
import { Replica } from "../../store/replica/replica.ts";
import { readPresence } from "../../store/sessions/presence-files.ts";
import { failure, ok, type Result, warning } from "./finding.ts";

const STUCK_AFTER = 10 * MINUTE;
const MAX_LISTED = 5;
const REBUILD = "Run `agentbridge clean`. That rebuilds the file, and nothing is lost.";

type BoardReplica = Replica<Board, BoardEvent>;

/** Unlike every other command, this mends nothing and records nothing. */
export async function readBoard(data: string): Promise<BoardReplica> {
  const replica = new Replica(data, BOARD_MODEL);
  replica.catchUp();
  return replica;
}

export function checkJournal(replica: BoardReplica): Result[] {
  const { folder: data, journal, chain } = replica;
  // Commands read only what follows board.json, so they can miss damage further back.
  const whole = replica.survey();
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
  if (!file.sections.every(isSound)) return [warning(`${snapshotPath} has a damaged page.`, REBUILD)];
  const lag = chain.position.seq - file.position.seq;
  if (lag <= 0) return [];
  const message = `${snapshotPath} is ${count(lag, "commit")} behind the journal`;
  return [isWorthSaving ? warning(`${message}.`, fix) : ok(`${message}, as it may be on a large board.`)];
}

function isSound(section: Section): boolean {
  try {
    return section.pages().every((page) => page.read().length > 0);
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
  const notes = new PendingReceipts(folder, journal).damaged().map((name) => join(folder, "notes", name));
  return [
    ...damaged.slice(0, MAX_LISTED).map((path) => warning(`${path} is damaged or missing.`, REBUILD)),
    ...notes
      .slice(0, MAX_LISTED)
      .map((path) => warning(`${path} is damaged.`, "Make any change, which removes it. Its news is told again.")),
  ];
}

export function checkDeliveries({ state: board, folder }: BoardReplica): Result[] {
  const view = {
    board,
    now: Date.now(),
    presence: readPresence(folder),
    isShared: membershipOf(folder) !== undefined,
  };
  const stuck = board.tasks.values().flatMap((task) => {
    const message = complaintAbout(task, view);
    return message ? [warning(message, `Run \`agentbridge why ${task.id}\`.`)] : [];
  });
  if (stuck.length === 0) return [ok("No delivery is stuck.")];
  const rest = stuck.length - MAX_LISTED;
  const more = rest > 0 ? [warning(`And ${count(rest, "more task")}.`, "Run `agentbridge board --all`.")] : [];
  return [...stuck.slice(0, MAX_LISTED), ...more];
}

/** Whoever runs `doctor` suspects trouble, and so hears of a slow delivery before it is due to be reported. */
function complaintAbout(task: Task, view: BoardView): string | undefined {
  const oversight = oversightOf(task, view);
  if (!oversight) return undefined;
  const { who, cause, since } = oversight;
  const trouble = troubleOf(task, view);
  if (cause !== "undelivered") return trouble && `Task ${task.id} stands still. ${shorten(oneLine(trouble), 200)}`;
  if (!trouble && view.now - since <= STUCK_AFTER) return undefined;
  const hold = task.notices.findLast(({ kind }) => callsToAct(kind))?.hold;
  const why = hold ? `: ${detailText(hold.detail, 200)}` : "";
  return `Task ${task.id} has waited ${duration(view.now - since)} for ${who}${why}.`;
}
