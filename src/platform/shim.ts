// On Windows, npm and its like install a program as a batch file, the shim. Through that, cmd.exe would read the
// arguments, take no line break and no more than 8,191 characters, and look for Node in the project's folder first.
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { RUNS_BATCH_FILES } from "./facts.ts";

const MAX_BYTES = 64 * 1024;
/** Captures Node, its options and the target. A target without Node is a program, or another shim. */
const CALL =
  /^(?:endLocal & .* & )?(?:("%_prog%"|"%~dp0\\node\.exe"|node) +((?:-[\w=.,:-]+ +)*))?"%(?:~dp0|dp0%)\\?([^"%]+)" +%\*$/i;
const NODE_PATH = /^SET "NODE_PATH=([^"%]*?)(?:;%NODE_PATH%)?"$/i;
/** All else that the shims of npm, pnpm and Yarn hold. A file with any other line is somebody's own, and must run. */
const SCAFFOLDING = new RegExp(
  `^(${[
    "|ECHO off|SETLOCAL|GOTO start|:start|(CALL )?:find_dp0|SET dp0=%~dp0|EXIT /b|\\)( ELSE \\()?",
    'IF EXIST "%(~dp0|dp0%)\\\\node\\.exe" \\(|SET "_prog=(%dp0%\\\\node\\.exe|node)"',
    "SET PATHEXT=%PATHEXT:;\\.JS;=;%|IF NOT DEFINED NODE_PATH \\(",
  ].join("|")})$`,
  "i",
);

export interface Shim {
  target: string;
  /** Present if the target is a script for Node. `own` is the Node that lies beside the shim. */
  node?: { own?: string; options: string[] };
  /** The folders that pnpm puts in front of NODE_PATH. */
  modules?: string;
}

export function isBatchFile(program: string): boolean {
  return RUNS_BATCH_FILES && /\.(cmd|bat)$/i.test(program);
}

/** What the program would start, if it is a shim. */
export function readShim(program: string): Shim | undefined {
  const stats = isBatchFile(program) ? statSync(program, { throwIfNoEntry: false }) : undefined;
  if (!stats || stats.size > MAX_BYTES) return undefined;
  const lines = readFileSync(program, "utf8")
    .split("\n")
    .map((line) => line.trim().replace(/^@/, ""));
  const calls = lines.flatMap((line) => {
    const call = CALL.exec(line);
    return call ? [call] : [];
  });
  const [, node, options = "", path] = calls[0] ?? [];
  const isKnown = (line: string) => [SCAFFOLDING, CALL, NODE_PATH].some((pattern) => pattern.test(line));
  if (!path || calls.some((call) => call[3] !== path) || !lines.every(isKnown)) return undefined;
  const target = join(dirname(program), ...path.split("\\"));
  const own = [join(dirname(program), "node.exe")].find((file) => existsSync(file));
  const modules = lines.map((line) => NODE_PATH.exec(line)?.[1]).find(Boolean);
  return { target, modules, ...(node && { node: { own, options: options.split(" ").filter(Boolean) } }) };
}
