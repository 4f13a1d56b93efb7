import { existsSync, statSync } from "node:fs";
import { basename, dirname, normalize } from "node:path";
import { type FSWatcher, watch } from "chokidar";
import { noteFault } from "../base/faults.ts";

/** Catches what the watcher cannot: a folder that is not there yet, or a file system without events. */
const BACKSTOP_MS = 5000;

export interface Watcher {
  /** Resolves once the file may have changed since the last call, or after `timeoutMs`. */
  changed(timeoutMs?: number): Promise<void>;
  /** Ends the current `changed` early. */
  poke(): void;
  close(): Promise<void>;
}

/** Watches the folder, because a watch on the file itself goes deaf when the file is replaced. */
export async function watchFile(path: string): Promise<Watcher> {
  let hasChanged = false;
  let wake = (): void => {};
  const poke = (): void => {
    hasChanged = true;
    wake();
  };

  const folderId = () =>
    existsSync(dirname(path)) ? statSync(dirname(path), { throwIfNoEntry: false })?.ino : undefined;
  let watchedId = folderId();
  let watching = watchFolderOf(path, poke);
  let isClosed = false;
  await watching;

  return {
    async changed(timeoutMs = BACKSTOP_MS) {
      // A folder that has been made since, or made anew, gives no raw events.
      if (!isClosed && folderId() !== watchedId) {
        watchedId = folderId();
        watching = watching.then((old) => old.close()).then(() => watchFolderOf(path, poke));
        await watching;
        hasChanged = true;
      }
      if (!hasChanged) {
        await new Promise<void>((resolve) => {
          const timer = setTimeout(resolve, Math.min(timeoutMs, BACKSTOP_MS));
          wake = () => resolve(clearTimeout(timer));
        });
      }
      hasChanged = false;
    },
    poke,
    async close() {
      isClosed = true;
      poke();
      await (await watching).close();
    },
  };
}

async function watchFolderOf(path: string, poke: () => void): Promise<FSWatcher> {
  const folder = dirname(path);
  const watcher = watch(folder, {
    depth: 0,
    ignoreInitial: true,
    // Otherwise a folder that is itself a symlink gives no events.
    followSymlinks: true,
    // On Windows too, the entry comes with forward slashes.
    ignored: (entry) => normalize(dirname(entry)) === folder && basename(entry) !== basename(path),
  });
  // Raw events come at once; chokidar holds a second `change` back for 50 ms.
  watcher.on("raw", (_, entry) => basename(entry ?? "") === basename(path) && poke());
  watcher.on("all", poke);
  await new Promise<void>((resolve) =>
    watcher.once("ready", resolve).on("error", (error) => resolve(noteFault(`watching ${folder}`, error))),
  );
  return watcher;
}
