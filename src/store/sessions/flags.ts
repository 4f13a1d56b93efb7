// The files that hooks/gate.sh tests, so that a hook with nothing to say need not start Node. A flag is down only while
// its `.quiet` file exists, so that whatever is unknown, lost or damaged counts as news.
import { writeSync } from "node:fs";
import type { Session } from "../../board/model/board.ts";
import { ACTIVITIES } from "../../board/model/presence.ts";
import { CREATE } from "../../system/files.ts";
import { SessionFiles, stemOf } from "./session-files.ts";

/** One hook's view of its session. */
interface Listener {
  session: string;
  host: string;
  /** The host's current id for it, which is all that the gate knows. */
  hostSession: string;
  cwd?: string;
  /** The tool calls that need a look, even while it has no news. */
  guard: { moments: string[]; tools: string[] };
  /** Set if it may get news without a commit. Then only the hooks of its tool calls are spared, and only until this time. */
  until?: number;
}

const DUE = "due";

export function lowerFlag(dataFolder: string, { session, host, hostSession, cwd, guard, until }: Listener): void {
  const files = new SessionFiles(dataFolder);
  const stem = stemOf(session);
  // The gate creates nothing.
  for (const activity of ACTIVITIES) {
    if (files.timeOf(`${stem}.${activity}`) === undefined) files.touch(`${stem}.${activity}`, 0);
  }
  const calls = guard.moments.flatMap((moment) => guard.tools.map((tool) => `${moment}:${tool},`));
  const line = `${stem} ${host} ,${calls.join("")} ${cwd === undefined ? "" : JSON.stringify(cwd)}\n`;
  files.remove(flagOf(hostSession));
  if (until === undefined) files.remove(`${stem}.until`);
  else if (!files.touch(`${stem}.until`, until)) return;
  files.use(flagOf(hostSession), CREATE, (fd) => writeSync(fd, line));
}

export function raiseFlags(dataFolder: string, sessions: Pick<Session, "id" | "aliases">[]): void {
  const files = new SessionFiles(dataFolder);
  for (const { id, aliases = [] } of sessions) for (const known of [id, ...aliases]) files.remove(flagOf(known));
}

function flagOf(hostSession: string): string {
  return `${stemOf(hostSession)}.quiet`;
}

/** From this time on, every hook starts Node to look at the outbox. Returns whether that put anything off. */
export function setOutboxDue(dataFolder: string, at: number | undefined): boolean {
  const files = new SessionFiles(dataFolder);
  const before = files.timeOf(DUE);
  if (at === undefined) files.remove(DUE);
  else if (files.exists && at !== before) files.touch(DUE, at);
  return before !== undefined || (at !== undefined && files.exists);
}

export function recordFiring(dataFolder: string, host: string, moment: string): void {
  new SessionFiles(dataFolder).touch(`${host}.${moment}.fired`);
}

/** When a host last ran our hook at that moment, if it ever has. */
export function lastFired(dataFolder: string, host: string, moment: string): number | undefined {
  return new SessionFiles(dataFolder).timeOf(`${host}.${moment}.fired`);
}
