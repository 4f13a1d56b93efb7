import { writeSync } from "node:fs";
import { HUMAN } from "../../base/names.ts";
import { isAhead } from "../../base/time.ts";
import type { Session } from "../../board/model/board.ts";
import { ACTIVITIES, type Activity, type Presence, type Signs } from "../../board/model/presence.ts";
import type { Actor } from "../../board/model/task.ts";
import { isRunning, pidSpace } from "../../platform/process.ts";
import { OVERWRITE } from "../../system/files.ts";
import { isSuspended, stateOf } from "../../system/process-table.ts";
import { SessionFiles, stemOf } from "./session-files.ts";
import { transcriptTail } from "./transcripts.ts";

/**
 * Signs of life, as the times of empty files. A session has one for each activity, and the newest says what it is
 * doing. That way the shell gate needs only `touch`, which cannot be made to write through a symlink.
 */
export function readPresence(dataFolder: string): Presence {
  const files = new SessionFiles(dataFolder);
  const seen = new Map<string, Signs>();
  return {
    ofSession(session) {
      const signs = seen.get(session.id) ?? signsOf(session, files);
      seen.set(session.id, signs);
      return signs;
    },
    transcriptOf: ({ id }, isOwn) => transcriptTail(files, id, isOwn),
    hasExited,
    stateOf,
    isSuspended,
    ofName: (name) => files.timeOf(`${stemOf(name)}.name`) ?? 0,
  };
}

function signsOf(session: Pick<Session, "id">, files: SessionFiles): Signs {
  const timeOf = (kind: string) => files.timeOf(`${stemOf(session.id)}.${kind}`);
  const times = ACTIVITIES.map((activity) => timeOf(activity) ?? 0);
  const newest = Math.max(...times);
  const activity = ACTIVITIES[times.indexOf(newest)] ?? "idle";
  return {
    at: Math.max(newest, timeOf("session") ?? 0),
    activity,
    hasAsked: activity === "idle" && (timeOf("asked") ?? -1) >= newest,
    activeAt: newest,
    hasBell: timeOf("bell") !== undefined,
  };
}

/** Without an `activity`, the session is still doing what it was. */
export function recordPresence(dataFolder: string, { name, session }: Actor, activity?: Activity): void {
  const files = new SessionFiles(dataFolder);
  if (session) files.touch(`${stemOf(session)}.${activity ?? "session"}`);
  else if (name !== HUMAN) files.touch(`${stemOf(name)}.called`);
  files.touch(`${stemOf(name)}.name`);
  if (!session || !activity) return;
  // Signs from before the clock went back would pass for newer than this one.
  for (const kind of ["session", ...ACTIVITIES].filter((other) => other !== activity)) {
    const file = `${stemOf(session)}.${kind}`;
    if (isAhead(files.timeOf(file) ?? 0, Date.now())) files.touch(file, 0);
  }
}

/** When an agent last ran a command outside any session or run. Zero if it never has. */
export function lastCalled(dataFolder: string, name: string): number {
  return new SessionFiles(dataFolder).timeOf(`${stemOf(name)}.called`) ?? 0;
}

/** After the sign that its turn has ended. Any later one outdates this. */
export function recordQuestion(dataFolder: string, session: string): void {
  new SessionFiles(dataFolder).touch(`${stemOf(session)}.asked`);
}

export function forgetPresence(dataFolder: string, session: string): void {
  const files = new SessionFiles(dataFolder);
  for (const kind of ["session", "bell", "asked", "telling", "unrecorded", "transcript", ...ACTIVITIES])
    files.remove(`${stemOf(session)}.${kind}`);
}

/** Makes the file that a session's host watches, and returns its path. */
export function hangBell(dataFolder: string, session: string): string | undefined {
  const files = new SessionFiles(dataFolder);
  const bell = `${stemOf(session)}.bell`;
  return files.use(bell, OVERWRITE, () => {}) ? files.pathOf(bell) : undefined;
}

/** In place, because a watch on a file goes deaf when the file is replaced. */
export function ringBell(dataFolder: string, session: string): boolean {
  return new SessionFiles(dataFolder).use(`${stemOf(session)}.bell`, OVERWRITE, (fd) =>
    writeSync(fd, `${Date.now()}\n`),
  );
}

/** A host that crashes runs no hook. This can only prove that it has gone, never that it is there. */
function hasExited({ pid, pidSpace: space }: Pick<Session, "pid" | "pidSpace">): boolean {
  return pid !== undefined && space !== undefined && space === pidSpace() && !isRunning(pid);
}
