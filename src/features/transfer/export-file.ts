import { closeSync, fsyncSync, openSync, readSync, statSync, writeFileSync } from "node:fs";
import { BridgeError, isBridgeError, messageOf, systemCodeOf } from "../../base/errors.ts";
import { badInput } from "../../base/input.ts";
import { CREATE, replaceFile, withPlainFile } from "../../system/files.ts";
import { OWN_FORMAT } from "../../transfer/own-format.ts";

const OPENING = new RegExp(`^\\s*\\{\\s*"format"\\s*:\\s*"${OWN_FORMAT}"`);
const OPENING_BYTES = 256;

/** Replaces the file in one step, so that a failure leaves the last export as it was. */
export function writeExport(path: string, lines: Iterable<string>, force: boolean): void {
  try {
    checkReplaceable(path, force);
    // The board is private, and so is its copy: a plain file is made for its owner alone.
    replaceFile(path, (temporary) =>
      withPlainFile(temporary, CREATE, (fd) => {
        for (const line of lines) writeFileSync(fd, `${line}\n`);
        fsyncSync(fd);
      }),
    );
  } catch (error) {
    if (isBridgeError(error)) throw error;
    throw new BridgeError(
      "FAILED",
      `${path} cannot be written (${systemCodeOf(error) ?? messageOf(error)}).`,
      "Name a file in a folder that exists, has room, and that you may write to.",
    );
  }
}

function checkReplaceable(path: string, force: boolean): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw badInput(`${path} is not a file.`, "Name a file, or - for standard output.");
  if (!stats?.size || force || OPENING.test(openingOf(path))) return;
  throw new BridgeError(
    "CONFLICT",
    `${path} exists, and is not an agentbridge export. It was left as it is.`,
    "Name another file, or add --force to replace it.",
  );
}

function openingOf(path: string): string {
  const fd = openSync(path, "r");
  try {
    const bytes = Buffer.alloc(OPENING_BYTES);
    return bytes.toString("utf8", 0, readSync(fd, bytes));
  } finally {
    closeSync(fd);
  }
}
