import { execFile } from "node:child_process";
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { BridgeError, isBridgeError, messageOf, systemCodeOf, toBridgeError } from "../base/errors.ts";
import { oneLine, shorten } from "../base/text.ts";
import { redacted } from "../secrets/redactor.ts";
import type { Env } from "../settings/paths.ts";

/** Ends a git that hangs, on a pipe in a file's place or on a dead network drive. */
const TIMEOUT_MINUTES = 5;
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** A git that syncs its new objects in a batch says this of one that it could not put in place, and still exits with 0. */
const LOST_OBJECT = "error: unable to write file ";

export const MAKE_ROOM = "Make room on the disk. `agentbridge worktree list` shows what the worktrees take.";

/** Bytes, one to a character (latin1), because neither a file's name nor its content need be UTF-8. */
export type Raw = string;

interface GitOptions {
  input?: Raw;
  /** A file to give it instead, which may be too large for memory. */
  inputFile?: string;
  /** Git is stopped once it has printed this many bytes, and they are the result. */
  cutAt?: number;
  /** Exit code 1 is an answer, and no failure. */
  mayDiffer?: boolean;
  cwd?: string;
  env?: Env;
}

export type RunGit = (args: string[], options?: GitOptions) => Promise<Raw>;

/** Runs git without blocking the process. `first` goes before every command's arguments. */
export function gitRunner(program: string, first: string[], folder: string, base: Env): RunGit {
  return (args, { input = "", inputFile, cutAt, mayDiffer, cwd = folder, env } = {}) =>
    new Promise((resolve, reject) => {
      const child = execFile(
        program,
        [...first, ...args],
        {
          cwd,
          env: { ...base, ...env, LC_ALL: "C" },
          encoding: "buffer",
          timeout: TIMEOUT_MINUTES * 60_000,
          maxBuffer: cutAt ?? MAX_OUTPUT_BYTES,
          windowsHide: true,
        },
        (error, stdout, stderr) => {
          const isAnswer = !error || stdout.length === cutAt || (mayDiffer && error.code === 1 && stdout.length > 0);
          if (isAnswer && !stderr.includes(LOST_OBJECT)) return resolve(stdout.toString("latin1"));
          const said = redacted(stderr.toString(), base).trim() || `error ${systemCodeOf(error)}`;
          const command = args.find((arg) => /^[a-z][a-z-]+$/.test(arg));
          reject(failure(`git ${command}`, error?.killed ? `it took more than ${TIMEOUT_MINUTES} minutes` : said));
        },
      );
      // The exit status says why git has stopped reading, and that its input ended early.
      const stdin = child.stdin?.on("error", () => {});
      if (stdin && inputFile) pipeline(createReadStream(inputFile), stdin, () => {});
      else stdin?.end(input, "latin1");
    });
}

function failure(command: string, said: string): BridgeError {
  return new BridgeError("FAILED", `${command} failed: ${shorten(oneLine(said), 400)}`, remedyFor(said));
}

function remedyFor(said: string): string {
  if (/no space left|quota exceeded|out of diskspace/i.test(said)) return MAKE_ROOM;
  return /permission|read-only file system|not permitted/i.test(said)
    ? "Make the files readable and .git writable. Inside a sandbox that protects .git, run this outside it."
    : "Put right what git names, check that `git status` works there, and try again.";
}

/** What the system refuses while files are copied or saved is no fault of ours, and has a way out. */
export function explained(error: unknown): BridgeError {
  const code = isBridgeError(error) ? undefined : systemCodeOf(error);
  if (code === "ENOSPC" || code === "EDQUOT") return new BridgeError("FAILED", "The disk is full.", MAKE_ROOM);
  if (!code?.startsWith("E") || code.startsWith("ERR_")) return toBridgeError(error, "seeing to a task's code");
  return new BridgeError("FAILED", `${oneLine(messageOf(error))}.`, "Put that right.");
}

export function toRaw(text: string): Raw {
  return Buffer.from(text).toString("latin1");
}

export function fromRaw(raw: Raw): string {
  return Buffer.from(raw, "latin1").toString();
}

/** The one id that a command prints. */
export async function idFrom(output: Promise<Raw>): Promise<string> {
  return (await output).trim();
}

/** The entries of what git prints with `-z`. */
export function entriesOf(output: Raw): Raw[] {
  return output.split("\0").slice(0, -1);
}

export function asInput(entries: Iterable<Raw>): GitOptions {
  return { input: Array.from(entries, (entry) => `${entry}\0`).join("") };
}
