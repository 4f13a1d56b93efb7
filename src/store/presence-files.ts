import { ftruncateSync, futimesSync, lstatSync, readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Session } from "../board/board.ts";
import { systemCodeOf } from "../board/errors.ts";
import type { Presence } from "../board/presence.ts";
import type { Actor } from "../board/task.ts";
import { ensurePlainFolder, isPlainFolder, OVERWRITE, withPlainFile } from "./files.ts";

/**
 * Signs of life, as one file for each session and each name in `sessions/`. A file's time is the last sign, and it is
 * empty unless the session is in a turn. That way a hook with nothing to say writes nothing to the journal.
 */
export function readPresence(dataFolder: string): Presence {
  const folder = join(dataFolder, "sessions");
  const exists = isPlainFolder(folder);
  const seen = new Map<string, { at: number; busy: boolean }>();
  const look = (file: string) => {
    let sign = seen.get(file);
    if (!sign) {
      const stats = exists ? lstatSync(join(folder, file), { throwIfNoEntry: false }) : undefined;
      sign = { at: stats?.mtimeMs ?? 0, busy: (stats?.size ?? 0) > 0 };
      seen.set(file, sign);
    }
    return sign;
  };
  return {
    ofSession: (session) => ({ ...look(fileOf("session", session.id)), exited: hasExited(session) }),
    ofName: (name) => look(fileOf("name", name)).at,
  };
}

/** Never fails: a caller without write access is merely not seen. `busy` is left as it was unless given. */
export function recordPresence(dataFolder: string, { name, session }: Actor, busy?: boolean): void {
  const folder = join(dataFolder, "sessions");
  const touch = (file: string, size?: number) =>
    withPlainFile(join(folder, file), OVERWRITE, (fd) => {
      if (size !== undefined) ftruncateSync(fd, size);
      futimesSync(fd, Date.now() / 1000, Date.now() / 1000);
    });
  try {
    ensurePlainFolder(folder);
    if (session) touch(fileOf("session", session), busy === undefined ? undefined : Number(busy));
    touch(fileOf("name", name));
  } catch {}
}

export function forgetPresence(dataFolder: string, session: string): void {
  const folder = join(dataFolder, "sessions");
  try {
    if (isPlainFolder(folder)) rmSync(join(folder, fileOf("session", session)), { force: true });
  } catch {}
}

/** Ids come from the data folder too, so whatever they hold must come out as one short file name. */
function fileOf(kind: "session" | "name", id: string): string {
  return `${id.replace(/[^\w.-]/g, (character) => `%${character.charCodeAt(0).toString(36)}`).slice(0, 240)}.${kind}`;
}

/** Names the process table that we can see. Each sandboxed command on Linux has one of its own. */
export function pidSpace(): string {
  try {
    return readlinkSync("/proc/self/ns/pid");
  } catch {
    return process.platform;
  }
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCodeOf(error) !== "ESRCH";
  }
}

/** A host that crashes runs no hook. This can only prove that it has gone, never that it is there. */
function hasExited({ pid, pidSpace: space }: Session): boolean {
  return pid !== undefined && space !== undefined && space === pidSpace() && !isRunning(pid);
}
