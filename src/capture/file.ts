import { constants, type FileHandle, open, realpath, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { BridgeError, isBridgeError, messageOf, systemCodeOf } from "../base/errors.ts";

interface OpenCapture {
  handle: FileHandle;
  bytes: number;
  modifiedAt: Date;
}

const RECORD = "Record a terminal with `script -f FILE`, and name that file.";

/** Fails only with a `BridgeError`. */
export async function openCapture(file: string, { mayLinkElsewhere = true }): Promise<OpenCapture> {
  try {
    const target = await realpath(file);
    // The agent that is being watched may be able to put a link to a private key in its capture's place.
    if (!mayLinkElsewhere && dirname(target) !== (await realpath(dirname(file)))) {
      const next = "Ask your user to list the file itself under rawLog.files.";
      throw new BridgeError("NOT_ALLOWED", `The capture ${file} is a link into another folder.`, next);
    }
    // Before opening, which would wait for a pipe's writer, or let go of one that waits for its reader.
    const stats = await stat(target);
    if (!stats.isFile()) {
      const kind = stats.isDirectory() ? "a folder" : "a pipe or a device";
      throw new BridgeError("BAD_INPUT", `The capture ${file} is ${kind}, not a file.`, RECORD);
    }
    const handle = await open(target, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    return { handle, bytes: stats.size, modifiedAt: stats.mtime };
  } catch (error) {
    if (isBridgeError(error)) throw error;
    if (systemCodeOf(error) === "ENOENT") throw new BridgeError("NOT_FOUND", `There is no capture at ${file}.`, RECORD);
    const problem = `The capture ${file} cannot be read (${messageOf(error)}).`;
    throw new BridgeError("FAILED", problem, "Check its path and its permissions.");
  }
}
