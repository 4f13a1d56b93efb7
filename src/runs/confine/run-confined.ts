// Runs a project's check or setup in a worktree.
import { lstatSync, mkdirSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { isBridgeError, messageOf } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import { SECOND } from "../../base/time.ts";
import type { CheckResult } from "../../board/model/landing.ts";
import { redacted } from "../../secrets/redactor.ts";
import { holdsSecret } from "../../secrets/secret-name.ts";
import { urlPasswordsIn } from "../../secrets/url-passwords.ts";
import type { Settings } from "../../settings/config.ts";
import { findProgram } from "../../settings/find-program.ts";
import type { Env } from "../../settings/paths.ts";
import { withoutCallerVariables } from "../../settings/variables.ts";
import { afterAwake } from "../../system/awake-clock.ts";
import { commonFolderOf } from "../../worktree/head.ts";
import { mendedVariables } from "../../worktree/pool/mend.ts";
import { readCopies, type Slot } from "../../worktree/pool/slot.ts";
import { portOf, removeFolder } from "../../worktree/pool/slots.ts";
import { fromRaw } from "../../worktree/run-git.ts";
import { STOPPED, supervise } from "../process/supervise.ts";
import { wordsOf } from "./command-words.ts";
import { type Cell, findSandbox, type Sandbox } from "./sandbox.ts";

const USUAL_TIMEOUT_SECONDS = 1800;
/** The end of the output is kept, where test runners sum up. */
const KEPT_BYTES = 1024 * 1024;
/** The home folder cannot be written, and these tools fail without a cache. */
const CACHES = [
  "npm_config_cache",
  "YARN_CACHE_FOLDER",
  "PIP_CACHE_DIR",
  "UV_CACHE_DIR",
  "GOCACHE",
  "BUN_INSTALL_CACHE_DIR",
];
const OF_REGISTRIES =
  /^(npm|node_auth|yarn|pnpm|bun|pip|uv|poetry|cargo_registr\w+|bundle|composer|goproxy)(_|$)|^(https?|all)_proxy$/i;
const DOTENV = /^\.env(\.(?!example|sample|template)|$)/i;
/** The agents' keys, and ours. */
const WITHHELD =
  /^(ANTHROPIC|CLAUDE|OPENAI|CODEX|GEMINI|OPENROUTER|DEEPSEEK|KILO|XAI|AGENTBRIDGE)_|^(GOOGLE_API_KEY|SSH_AUTH_SOCK|DBUS_SESSION_BUS_ADDRESS)$/;

export interface Confined {
  command: string;
  /** The person has given it, so it may run where there is no sandbox. */
  isPersons: boolean;
  hasNetwork?: boolean;
  /** It could send an agent's code out with them, so it gets no secret but those of the registries. */
  withholdsSecrets?: boolean;
  timeoutSeconds?: number;
}

export interface Verdict {
  result: CheckResult;
  /** Completes a sentence that starts with the command. */
  ending: string;
  /** Redacted. */
  output: string;
}

/** Throws only if `signal` is set off. */
export async function runConfined(
  { command, isPersons, hasNetwork = false, withholdsSecrets, timeoutSeconds = USUAL_TIMEOUT_SECONDS }: Confined,
  { slot, checkout }: { slot: Slot; checkout: string },
  settings: Settings,
  signal: AbortSignal,
): Promise<Verdict> {
  const unrun = (why: string, output = ""): Verdict => ({
    result: "could_not_run",
    ending: `could not run: ${why}`,
    output,
  });
  const worktree = slot.folder;
  const temporary = join(slot.home, "temporary");
  const timeUp = new AbortController();
  const callOff = afterAwake(timeoutSeconds * SECOND, () => timeUp.abort());
  try {
    const [name = "", ...args] = wordsOf(command);
    const env = variablesFor(slot, checkout, withholdsSecrets ? withoutSecrets(settings.env) : settings.env);
    const program = programFor(name, worktree, env, settings);
    if (!program) return unrun(`the program ${quoted(name, 200)} was not found`);
    const sandbox = await findSandbox(settings);
    if (typeof sandbox === "string" && !isPersons) return unrun(`it is an agent's command, and ${sandbox}`);
    removeFolder(temporary);
    mkdirSync(temporary, { mode: 0o700 });
    const masked = withholdsSecrets ? dotenvFilesIn(slot) : [];
    const cell = {
      worktree,
      temporary,
      checkout,
      gitFolder: commonFolderOf(checkout),
      hasNetwork,
      masked,
      program,
      env,
    };
    const inside = typeof sandbox === "string" ? { words: [], temporary } : sandbox(cell);
    const [first = program, ...rest] = [...inside.words, program, ...args];
    const caches = inside.words.length > 0 ? cachesIn(inside.temporary) : [];

    let kept = Buffer.alloc(0);
    let code: number | null = null;
    const ending = await supervise(
      {
        program: first,
        args: rest,
        cwd: worktree,
        env: { ...env, ...Object.fromEntries(caches), TMPDIR: inside.temporary },
        stdin: "",
      },
      {
        take(_, chunk) {
          kept = Buffer.concat([kept.subarray(-KEPT_BYTES), chunk]);
        },
      },
      {
        signal: AbortSignal.any([signal, timeUp.signal]),
        onStart() {},
        onExit(exit) {
          code = exit;
        },
      },
    );
    signal.throwIfAborted();
    // Its reader works in another folder.
    const output = redacted(stripVTControlCharacters(kept.toString()), settings.env).replaceAll(worktree + sep, "");
    if (ending === STOPPED) return unrun(`it was stopped after ${timeoutSeconds} s`, output);
    if (code === 0) return { result: "passed", ending: "passed", output };
    return isVerdict(code, output)
      ? { result: "failed", ending: `failed with code ${code}`, output }
      : unrun(`it ${ending}`, output);
  } catch (error) {
    signal.throwIfAborted();
    return unrun(isBridgeError(error) ? `${error.message} ${error.next}` : messageOf(error));
  } finally {
    callOff();
    removeFolder(temporary);
  }
}

/** The words with which an agent's own shell runs a check in our sandbox. */
export function confinedWords(
  command: string,
  cell: Pick<Cell, "worktree" | "temporary" | "checkout" | "env">,
  sandbox: Sandbox,
  settings: Settings,
): string[] {
  const [name = "", ...args] = wordsOf(command);
  const program = programFor(name, cell.worktree, cell.env, settings);
  if (!program) throw new Error(`The program ${quoted(name, 200)} was not found.`);
  const gitFolder = commonFolderOf(cell.checkout);
  const { words, temporary } = sandbox({ ...cell, gitFolder, hasNetwork: false, masked: [], program });
  const withheld = Object.keys(cell.env).filter((variable) => WITHHELD.test(variable));
  const added = [["CI", "true"], ["TMPDIR", temporary], ...cachesIn(temporary)].map((pair) => pair.join("="));
  return ["/usr/bin/env", ...withheld.flatMap((variable) => ["-u", variable]), ...added, ...words, program, ...args];
}

function programFor(name: string, worktree: string, env: Env, { paths }: Settings): string | undefined {
  return findProgram(/^[^~].*[/\\]/.test(name) ? resolve(worktree, name) : name, env, paths.home);
}

function cachesIn(temporary: string): string[][] {
  return CACHES.map((cache) => [cache, join(temporary, "cache", cache)]);
}

/** What differs for a program in this worktree. */
export function worktreeVariables(slot: Slot, checkout: string, env: Env): Env {
  return { ...mendedVariables(env, { checkout, worktree: slot.folder }), AGENTBRIDGE_PORT: String(portOf(slot)) };
}

function withoutSecrets(env: Env): Env {
  const isSecret = (name: string, value: string) => holdsSecret(name, value) || urlPasswordsIn(value).length > 0;
  return Object.fromEntries(
    Object.entries(env).filter(([name, value = ""]) => OF_REGISTRIES.test(name) || !isSecret(name, value)),
  );
}

/** Those that were copied from the checkout, in whichever folder. */
function dotenvFilesIn(slot: Slot): string[] {
  const copied = [...readCopies(slot).keys()]
    .filter((path) => DOTENV.test(basename(path)))
    .map((path) => join(slot.folder, fromRaw(path)));
  return copied.filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isFile());
}

function variablesFor(slot: Slot, checkout: string, env: Env): Env {
  const kept = Object.fromEntries(Object.entries(withoutCallerVariables(env)).filter(([name]) => !WITHHELD.test(name)));
  // Without CI, some test runners would wait for changes.
  return { CI: "true", ...kept, ...worktreeVariables(slot, checkout, kept) };
}

/** 126 and 127 are a shell's words for a program that it cannot start, and 137 and 143 for one that was killed. */
function isVerdict(code: number | null, output: string): boolean {
  return code !== null && ![126, 127, 137, 143].includes(code) && !/^(bwrap|sandbox-exec): /.test(output);
}
