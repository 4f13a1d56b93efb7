import { basename } from "node:path";
import { BridgeError } from "../../base/errors.ts";
import { badInput, checkLabel } from "../../base/input.ts";
import { quoted } from "../../base/text.ts";
import { openCapture } from "../../capture/file.ts";
import { RAW_LOG } from "../../capture/limits.ts";
import { type Tail, tailOf } from "../../capture/tail.ts";
import type { Context } from "../../context/context.ts";
import { Redactor } from "../../secrets/redactor.ts";
import { acrossLines } from "../../secrets/screen-lines.ts";
import { expandHome } from "../../settings/paths.ts";

export interface RawLogRequest {
  file?: string;
  lines?: number;
  filter?: string;
  /** In megabytes. */
  lookBack?: number;
}

export interface Capture extends Tail {
  file: string;
  modifiedAt: Date;
}

/** The end of the capture that is named, or of each configured one. */
export async function readRawLog(context: Context, request: RawLogRequest): Promise<Capture[]> {
  const isMcp = context.caller.via !== "cli";
  const redactor = new Redactor();
  for (const { env = {} } of [context, ...Object.values(context.config.agents)]) redactor.learn(env);
  const wanted = {
    lines: checkAmount(request.lines ?? RAW_LOG.lines, RAW_LOG.maxLines, "number of lines"),
    maxBytes: checkAmount(request.lookBack ?? RAW_LOG.lookBack, RAW_LOG.maxLookBack, "look-back in MB") * 1e6,
    accepts: matcher(checkLabel(request.filter, "filter"), redactor),
    revise: () => acrossLines(redactor),
  };
  const captures: Capture[] = [];
  const failures: BridgeError[] = [];
  for (const file of filesFor(context, request.file)) {
    const opened = await openCapture(file, { mayLinkElsewhere: !isMcp }).catch((error: BridgeError) => {
      failures.push(error);
    });
    if (!opened) continue;
    const { handle, bytes, modifiedAt } = opened;
    const tail = await tailOf(handle, bytes, wanted).finally(() => handle.close());
    captures.push({ file, modifiedAt, ...tail, lines: tail.lines.map((line) => redactor.without(line)) });
  }
  // One agent that has not been started must not hide the others.
  const fatal = captures.length === 0 ? failures.shift() : undefined;
  for (const { message } of failures) context.warn(message);
  if (fatal) throw fatal;
  return captures;
}

function filesFor({ config, paths, caller }: Context, name: string | undefined): string[] {
  const configured = [...new Set(config.rawLog.files?.map((file) => expandHome(file, paths.home)))];
  const isMcp = caller.via !== "cli";
  const setting = `rawLog.files in ${paths.config}`;
  if (name === undefined) {
    if (configured.length > 0) return configured;
    const next = isMcp ? `Ask your user to list one under ${setting}.` : `Name a file, or list it under ${setting}.`;
    throw new BridgeError("NOT_FOUND", "No terminal capture is configured.", next);
  }
  if (name === "" || name.length > RAW_LOG.maxPath) {
    throw badInput(`The file's name must have 1 to ${RAW_LOG.maxPath} characters.`, "Correct it or leave it out.");
  }
  if (!isMcp) return [expandHome(name, paths.home)];
  // An MCP server runs outside the sandbox, and must not be a way to read other files.
  const chosen = configured.filter((file) => file === expandHome(name, paths.home) || basename(file) === name);
  if (chosen.length > 0) return chosen;
  throw new BridgeError(
    "NOT_ALLOWED",
    `${quoted(name, 200)} is not a configured capture. Those are: ${configured.join(", ") || "none"}.`,
    `Leave the file out, or ask your user to list it under ${setting}.`,
  );
}

/** Literal, since a model's regular expression could keep the server busy for ever. `\|` is how grep spells `|`. */
function matcher(filter: string | undefined, redactor: Redactor): (line: string) => boolean {
  if (filter === undefined) return () => true;
  const texts = filter.split(/\\?\|/).map((text) => text.trim().toLowerCase());
  if (texts.includes("")) throw badInput("The filter has an empty alternative.", 'Write it like "error|failed".');
  const matches = (line: string) => {
    const lower = line.toLowerCase();
    return texts.some((text) => lower.includes(text));
  };
  // A filter that could match inside a secret would let its caller guess that, a character at a time.
  return (line) => matches(line) && matches(redactor.without(line));
}

function checkAmount(amount: number, most: number, what: string): number {
  if (Number.isInteger(amount) && amount >= 1 && amount <= most) return amount;
  throw badInput(`The ${what} must be a whole number from 1 to ${most}.`, "Correct it or leave it out.");
}
