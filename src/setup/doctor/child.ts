import { StringDecoder } from "node:string_decoder";
import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import type { CommandLine } from "../../runs/process/command-line.ts";
import { CLEAN_EXIT, STOPPED, supervise } from "../../runs/process/supervise.ts";
import { redacted } from "../../secrets/redactor.ts";

/** Hosts answer within a few seconds, but all of them start at once, perhaps on a busy machine. */
const DEADLINE_SECONDS = 20;
const KEPT_CHARACTERS = 1024 * 1024;
const SHOWN_CHARACTERS = 300;

interface Outcome {
  /** Such as "exited with code 1". */
  ending: string;
  isClean: boolean;
  stdout: string;
  stderr: string;
  /** What it was given, so that its secrets can be kept out of what is shown. */
  env: Command["env"];
}

interface Limits {
  signal: AbortSignal;
  seconds?: number;
  /** For a server: its stdin stays open, and it is ended once its output is enough. */
  isEnough?(stdout: string): boolean;
}

export type Command = Omit<CommandLine, "stdin"> & { stdin?: string };

/** Runs a program until it ends or its time is up, and leaves none of its processes behind. */
export async function runChild(command: Command, limits: Limits): Promise<Outcome> {
  const { signal, seconds = DEADLINE_SECONDS, isEnough } = limits;
  const output = { stdout: "", stderr: "" };
  const decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };
  const stop = new AbortController();
  const abort = () => stop.abort();
  const take = (stream: "stdout" | "stderr", chunk: Buffer) => {
    output[stream] = (output[stream] + decoders[stream].write(chunk)).slice(-KEPT_CHARACTERS);
    if (stream === "stdout" && isEnough?.(output.stdout)) abort();
  };
  signal.throwIfAborted();
  signal.addEventListener("abort", abort);
  const timeIsUp = `${STOPPED} at its time limit of ${seconds} s`;
  const deadline = setTimeout(() => stop.abort(timeIsUp), seconds * 1000);
  const ended = await supervise(
    { stdin: "", ...command },
    { take },
    { signal: stop.signal, keepsStdin: isEnough !== undefined, onStart: () => {} },
  ).catch((error) => `could not be started (${messageOf(error)})`);
  clearTimeout(deadline);
  signal.removeEventListener("abort", abort);
  const ending = ended === STOPPED && stop.signal.reason === timeIsUp ? timeIsUp : ended;
  return { ending, isClean: ending === CLEAN_EXIT, env: command.env, ...output };
}

/** How a program ended and its last words, to close a sentence with. */
export function account({ ending, stdout, stderr, env }: Outcome): string {
  const words = redacted(stripVTControlCharacters(`${stderr}\n${stdout}`), env)
    .replace(/\s+/g, " ")
    .trim();
  const tail = words.length > SHOWN_CHARACTERS ? `…${words.slice(-SHOWN_CHARACTERS)}` : words;
  return tail ? `${ending}: ${quoted(tail)}` : `${ending}.`;
}

interface Message {
  id?: number;
  method: string;
  params?: unknown;
}

/** Sends JSON-RPC messages to a server on stdio. `results` has what each id was answered with, unless an error. */
export async function converse(
  command: Command,
  messages: Message[],
  signal: AbortSignal,
): Promise<Outcome & { results: Map<unknown, unknown> }> {
  const stdin = messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");
  const isEnough = (stdout: string) => {
    const results = resultsIn(stdout);
    return messages.every(({ id }) => id === undefined || results.has(id));
  };
  const outcome = await runChild({ ...command, stdin }, { signal, isEnough });
  return { ...outcome, ...(isEnough(outcome.stdout) && { ending: "answered" }), results: resultsIn(outcome.stdout) };
}

function resultsIn(stdout: string): Map<unknown, unknown> {
  const results = new Map<unknown, unknown>();
  for (const line of stdout.split("\n").slice(0, -1)) {
    try {
      const { id, method, result } = JSON.parse(line);
      if (method === undefined) results.set(id, result);
    } catch {
      // A wrapper script may print a line of its own.
    }
  }
  return results;
}
