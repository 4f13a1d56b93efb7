import { spawnSync } from "node:child_process";
import { constants, copyFileSync, type PathLike } from "node:fs";
import { SYSTEM } from "./facts.ts";

/** A smaller file is copied in less time than a program takes to start. */
const WORTH_A_PROGRAM = 1024 * 1024;

/** Copies a file to a new path. Where the disk can, the two share their blocks until one is changed. */
export function cloneFile(from: PathLike, to: PathLike, bytes: number): void {
  // Node ignores the flag below on macOS. Its `cp` can clone, and older ones fail where the disk cannot.
  const usesCp = SYSTEM === "darwin" && bytes >= WORTH_A_PROGRAM && typeof from === "string" && typeof to === "string";
  if (usesCp && spawnSync("/bin/cp", ["-cn", from, to], { env: {}, stdio: "ignore" }).status === 0) return;
  copyFileSync(from, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
}
