import { closest, distance } from "fastest-levenshtein";
import { BridgeError } from "./errors.ts";
import { SYSTEM } from "./names.ts";
import { quoted } from "./text.ts";

export const MAX_SUBJECT_CHARACTERS = 500;
export const MAX_TEXT_BYTES = 512 * 1024;
export const MAX_FILES = 1000;
const MAX_PATH_CHARACTERS = 1024;
const MAX_LABEL_CHARACTERS = 200;
export const MAX_DEPENDENCIES = 1000;

export function badInput(message: string, next: string): BridgeError {
  return new BridgeError("BAD_INPUT", message, next);
}

export function checkSubject(subject: string): string {
  if (subject.trim() === "")
    throw badInput(
      "The subject is missing or empty.",
      "Run `agentbridge send --subject '…'`, saying in a line what is to be done.",
    );
  const { length } = [...subject];
  if (length <= MAX_SUBJECT_CHARACTERS) return subject;
  throw badInput(
    `The subject has ${length} characters; the limit is ${MAX_SUBJECT_CHARACTERS}.`,
    "Shorten it, and put the details in the body.",
  );
}

export function checkText(text: string, what: string): string {
  if (new TextEncoder().encode(text).length > MAX_TEXT_BYTES) throw textTooLong(what);
  return text;
}

export function textTooLong(what: string): BridgeError {
  return badInput(`The ${what} is over the limit of 512 KiB.`, "Save it in a file and send the file's path instead.");
}

export function checkFiles(files: string[] | undefined): string[] | undefined {
  if (!files?.length) return undefined;
  if (files.length > MAX_FILES) {
    throw badInput(`${files.length} files were given; the limit is 1,000 a task.`, "Name their folders instead.");
  }
  const tooLong = files.find((file) => file.length > MAX_PATH_CHARACTERS);
  if (tooLong === undefined) return [...new Set(files)];
  throw badInput(`The path ${quoted(tooLong, 60)} is over the limit of 1,024 characters.`, "Give paths, not contents.");
}

export function checkLabel(label: string | undefined, what: string): string | undefined {
  if (label === undefined || (label.trim() !== "" && label.length <= MAX_LABEL_CHARACTERS)) return label;
  throw badInput(
    `The ${what} must have 1 to ${MAX_LABEL_CHARACTERS} characters.`,
    `Correct the ${what} or leave it out.`,
  );
}

export function checkId(id: string): string {
  const digits = /^#?0*([1-9]\d{0,14}|0)$/.exec(id.trim())?.[1];
  if (digits) return digits;
  throw badInput(
    `${quoted(id, 40)} is not a task id. Ids are numbers, such as 12.`,
    /^run-\d{1,15}$/.test(id)
      ? `It is a run: use \`agentbridge runs wait ${id}\`, \`runs show\` or \`runs cancel\`.`
      : "Run `agentbridge board` to see them.",
  );
}

export function checkDependencies(ids: string[] | undefined): string[] | undefined {
  if (!ids?.length) return undefined;
  if (ids.length <= MAX_DEPENDENCIES) return [...new Set(ids.map(checkId))];
  throw badInput(`${ids.length} tasks to wait for were given; the limit is 1,000.`, "Wait for fewer tasks.");
}

/** The one spelling of an agent's or a project's name, or undefined if it cannot be one. */
export function toName(input: string): string | undefined {
  const name = input.trim().toLowerCase().normalize();
  if (name === "") return undefined;
  // Compiling the Unicode classes takes a millisecond, which most names can do without.
  const isValid = /^[a-z0-9][a-z0-9._-]{0,63}$/.test(name) || /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,63}$/u.test(name);
  return isValid ? name : undefined;
}

export function checkName(input: string, what = "name"): string {
  const name = toName(input);
  if (name) return name;
  throw badInput(
    `${quoted(input, 80)} is not a valid ${what}.`,
    "Use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or a digit.",
  );
}

export function checkAgentName(input: string, what = "name"): string {
  const name = checkName(input, what);
  if (name !== SYSTEM && name !== "all") return name;
  throw badInput(`The name "${name}" is reserved.`, "Choose another name. A task sent to nobody is open to all.");
}

/** The best name that a folder or a program's own title allows. */
export function slug(title: string): string | undefined {
  const joined = title.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "-").replace(/^[^\p{L}\p{N}]+|-+$/gu, "");
  return toName([...joined].slice(0, 56).join(""));
}

/** A sentence that suggests the nearest known word, or nothing if none is near. */
export function didYouMean(input: string, known: string[]): string {
  if (known.length === 0) return "";
  const nearest = known.find((word) => word.length > 2 && input.startsWith(word)) ?? closest(input, known);
  const isNear =
    input.startsWith(nearest) ||
    distance(input, nearest) <= Math.min(Math.max(2, nearest.length / 3), nearest.length - 1);
  return isNear ? ` Did you mean ${nearest}?` : "";
}
