import { createReadStream } from "node:fs";
import type { Command } from "commander";
import { decodeText, mostBytesOnDisk } from "../base/decode.ts";
import { messageOf, systemCodeOf } from "../base/errors.ts";
import { badInput, checkText, MAX_TEXT_BYTES, textTooLong } from "../base/input.ts";
import { quoted } from "../base/text.ts";

type TextName =
  | "body"
  | "result"
  | "directive"
  | "summary"
  | "findings"
  | "next"
  | "blocker"
  | "what"
  | "prompt"
  | "systemPrompt"
  | "attachment"
  | "task"
  | "text";
export type TextOptions = Partial<Record<TextName | `${TextName}File`, string>>;

const MAX_FILE_BYTES = mostBytesOnDisk(MAX_TEXT_BYTES);

/** Adds a long text's option and its file twin. */
export function withText(command: Command, name: TextName | "system-prompt", description: string): Command {
  return command
    .option(`--${name} <text>`, description)
    .option(`--${name}-file <path>`, "the same from a text file; - is stdin");
}

export async function readText(options: TextOptions, key: TextName): Promise<string | undefined> {
  const path = options[`${key}File`];
  const name = key.replace(/[A-Z]/, (capital) => `-${capital.toLowerCase()}`);
  if (path === undefined) return options[key];
  if (options[key] !== undefined)
    throw badInput(`Both --${name} and --${name}-file were given.`, "Leave one of them out.");

  const isPiped = ([option, value]: [string, unknown]) => option.endsWith("File") && value === "-";
  if (Object.entries(options).filter(isPiped).length > 1) {
    throw badInput("Standard input can give only one text.", "Give the others as options or as files.");
  }

  const source = path === "-" ? "Standard input" : quoted(path, 200);
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > MAX_FILE_BYTES) break;
    }
  } catch (error) {
    throw badInput(
      `${source} cannot be read (${systemCodeOf(error) ?? messageOf(error)}).`,
      `Give --${name}-file the path of a text file.`,
    );
  }
  if (bytes > MAX_FILE_BYTES) throw textTooLong(name);
  const text = decodeText(Buffer.concat(chunks), (problem, next) => badInput(`${source} ${problem}.`, next));
  return checkText(text, name);
}
