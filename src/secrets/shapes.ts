// Secrets that are known by how they look. Every pattern is bounded or cannot backtrack, so that no output can stall a
// run, and each is tried only on text that has the characters for it.
import { holdsSecret } from "./secret-name.ts";
import { vendorKeysIn } from "./secretlint.ts";
import { urlPasswordsIn } from "./url-passwords.ts";

export const MARK = "[redacted]";

export const KEY_START = "-----BEGIN ";
const KEY_KIND = "[A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----";
/** An encrypted key has headers with single dashes in them. */
const PRIVATE_KEY = new RegExp(`${KEY_START}${KEY_KIND}(?:[^-]|-(?!--)){0,8000}(?:-----END ${KEY_KIND})?`, "g");

/** Finds the end of a name that `holdsSecret` may accept, which is far quicker than looking at every name. */
const NAME_END = String.raw`(?:secret|pass|pw|token|key|auth|cred|jwt|_pat)[\w.-]{0,40}`;
const QUOTE = String.raw`\\{0,7}["']`;
const ASSIGNMENT = new RegExp(
  String.raw`(${NAME_END})((?:${QUOTE})? ?[=:] ?)(?:(${QUOTE})([^"'\n]{1,256}?)(?=${QUOTE})|(${QUOTE})?((?:Basic |token )?[^\s"'\\\x1b]{1,64}))`,
  "gi",
);
const REST_OF_VALUE = /[^\s"'\\\p{Cc}]*/uy;
const REST_OF_FIELD = /[^\s"'\\\p{Cc},;&)}]*/uy;
/** Source code has secret names too, as in `token = next(line)`. Its values do not look like this. */
const RANDOM = /^(Basic \S{8}|(token )?(?=\D*\d)(?=[^a-z]*[a-z])(?![a-z_]+(\.[a-z_]+)+\d?$)[^\s([]{8,}$)/i;
const SIGNS_OF_RANDOM = [..."0123456789", "Basic "];
/** The start of one of these shapes that goes on after a space. */
export const OPEN_SHAPE = new RegExp(
  String.raw`(?:bearer |${NAME_END}(?:${QUOTE})? ?(?:[=:] ?(?:${QUOTE}[^"'\n]{0,256}|Basic |token )?)?)$`,
  "i",
);
/** What an example or a script has in a secret's place. */
const STAND_IN = /^([$<{[(%=*…]|\.\.\.|your|xxx)/i;

/** No vendor's key is shorter. */
const MIN_KEY_CHARACTERS = 20;
const WORD = /[\w+/=.~:-]*/y;
const IN_A_WORD: (boolean | undefined)[] = new Array(128);
/** Keys that secretlint lacks, or knows only at their exact length, which a line that is cut does not have. */
const LOOSE_KEYS = new RegExp(
  [
    "\\bsk-[\\w-]{20,400}",
    "\\b(?:gh[pousr]|github_pat|npm|[sr]k_live)_\\w{20,400}",
    "\\b(?:xox[abprs]-|glpat-|xai-|AIza)[\\w-]{20,400}",
    "\\bA[KS]IA[A-Z0-9]{16}\\b",
    "(?<![\\w-])eyJ[\\w-]{10,2000}\\.eyJ[\\w-]{10,4000}\\.[\\w-]{0,2000}",
  ].join("|"),
  "g",
);
const BEARER = /Bearer [\w+/=.~-]{16,4000}/g;
/** The end of a colour's code or of an escaped newline, which is no part of the word that follows it. */
const ESCAPE_END = /(?<=\\)[nrt]|(?<=[[;])\d{0,3}[mK]/y;

export function withoutShapes(text: string): string {
  let rest = text;
  if (rest.includes(KEY_START)) rest = rest.replace(PRIVATE_KEY, MARK);
  if (rest.includes("Bearer ")) rest = rest.replace(BEARER, MARK);
  if (rest.includes("@")) rest = withoutUrlPasswords(rest);
  if (mayAssign(rest)) rest = withoutAssigned(rest);
  return withoutKeys(rest);
}

function withoutUrlPasswords(text: string): string {
  let [result, done] = ["", 0];
  for (const [start, end] of urlPasswordsIn(text)) [result, done] = [result + text.slice(done, start) + MARK, end];
  return result + text.slice(done);
}

/** Looking for single characters takes a tenth of the pattern's time. */
function mayAssign(text: string): boolean {
  return text.includes("=") || (text.includes(":") && SIGNS_OF_RANDOM.some((sign) => text.includes(sign)));
}

function withoutAssigned(text: string): string {
  let [result, done] = ["", 0];
  for (let match = ASSIGNMENT.exec(text); match; match = ASSIGNMENT.exec(text)) {
    const [whole, nameEnd = "", sign = "", , quoted, , bare = ""] = match;
    const end = match.index + whole.length;
    const start = end - (quoted ?? bare).length;
    const name = text.slice(wordStart(text, match.index), match.index) + nameEnd;
    const isVariable = sign === "=" && name === name.toUpperCase();
    const value = quoted ?? (isVariable ? bare : bare.slice(0, endOf(REST_OF_FIELD, bare, bare.indexOf(" ") + 1)));
    const isSecret = (isVariable || RANDOM.test(value)) && !STAND_IN.test(value) && holdsSecret(name, value);
    if (isSecret)
      [result, done] = [
        result + text.slice(done, start) + MARK,
        quoted ? end : endOf(isVariable ? REST_OF_VALUE : REST_OF_FIELD, text, start + value.length),
      ];
    ASSIGNMENT.lastIndex = isSecret ? done : start;
  }
  return result + text.slice(done);
}

function wordStart(text: string, inside: number): number {
  let start = inside;
  while (start > inside - 100 && /[\w.-]/.test(text[start - 1] ?? "")) start--;
  return endOf(ESCAPE_END, text, start);
}

/** Where a sticky pattern ends that is tried at one place, or else that place. */
function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

/** The long words are scanned together, a line each, and all else is passed over. */
function withoutKeys(text: string): string {
  const places = longWordsIn(text);
  if (places.length === 0) return text;
  const words = places.map(([start, end]) => text.slice(start, end)).join("\n");
  const cleaned = withoutVendorKeys(words.replace(LOOSE_KEYS, MARK));
  if (cleaned === words) return text;
  const lines = cleaned.split("\n");
  const pieces = places.map(([start], index) => text.slice(places[index - 1]?.[1] ?? 0, start) + lines[index]);
  return pieces.join("") + text.slice(places.at(-1)?.[1]);
}

/** It looks at the far end of each stretch first, and so skips most of a prose text. A pattern takes ten times as long. */
function longWordsIn(text: string): [start: number, end: number][] {
  const places: [number, number][] = [];
  for (let start = 0; start + MIN_KEY_CHARACTERS <= text.length; ) {
    let at = start + MIN_KEY_CHARACTERS - 1;
    while (at >= start && isInWord(text.charCodeAt(at))) at--;
    if (at < start) {
      at = endOf(WORD, text, start);
      const word = text.slice(start, at);
      const mayHoldKey = word.includes("_") || word.includes("-") || /[\dA-Z]/.test(word.slice(0, 200));
      if (mayHoldKey) places.push([endOf(ESCAPE_END, text, start), at]);
    }
    start = at + 1;
  }
  return places;
}

function isInWord(code: number): boolean {
  if (!(code < IN_A_WORD.length)) return false;
  IN_A_WORD[code] ??= endOf(WORD, String.fromCharCode(code), 0) === 1;
  return IN_A_WORD[code];
}

function withoutVendorKeys(words: string): string {
  // A path or a UUID has no such stretch, and need not wait for the rules to load.
  if (!/[a-z\d]{13}/i.test(words) && !/_[\w-]{24}/.test(words)) return words;
  let [result, done] = ["", 0];
  for (const [start, end] of vendorKeysIn(words)) {
    if (end <= done) continue;
    result += words.slice(done, start) + words.slice(Math.max(start, done), end).replace(/.+/g, MARK);
    done = end;
  }
  return result + words.slice(done);
}
