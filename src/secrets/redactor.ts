import { holdsSecret } from "./secret-name.ts";
import { KEY_START, MARK, OPEN_SHAPE, withoutShapes } from "./shapes.ts";
import { urlPasswordsIn } from "./url-passwords.ts";

type Variables = Record<string, string | undefined>;

const MAX_WORD_CHARACTERS = 4096;
const MAX_OPEN_CHARACTERS = 320;
const MAX_KEY_CHARACTERS = 8192;
/** From here on come the scripts that put no spaces between words. */
const FIRST_IDEOGRAPH = 0x2e80;

/** What a program has printed, fit to be stored or passed on. Cut it afterwards: half a secret is not recognised. */
export function redacted(output: string, env: Variables): string {
  const redactor = new Redactor();
  redactor.learn(env);
  return redactor.without(output);
}

/** Takes secrets out of programs' output. Whatever copies such output passes it through here. */
export class Redactor {
  /** Longest first, in case one holds another. */
  #secrets: string[] = [];

  /** Takes the values of the variables whose names say that they are secret, of the one that is named, and in URLs. */
  learn(env: Variables, keyVariable?: string): void {
    const values = Object.entries(env).flatMap(([name, value = ""]) => [
      ...(isLongEnough(value) && (name === keyVariable || holdsSecret(name, value)) ? [value] : []),
      ...(value.includes("@") ? passwordsIn(value) : []),
    ]);
    const spellings = values.flatMap((value) => [value, escaped(value), escaped(escaped(value))]);
    this.#secrets = [...new Set([...this.#secrets, ...spellings])].sort((a, b) => b.length - a.length);
  }

  /** For an answer, in which what only looks like a key may be what was asked for. */
  withoutOwnKeys(text: string): string {
    return replaced(text, this.#secrets.filter(isUnmistakable));
  }

  without(text: string): string {
    return withoutShapes(replaced(text, this.#secrets));
  }

  /** For text that comes in pieces: holds back an end that may be the start of a secret. `undefined` flushes. */
  stream(): (piece?: string) => string {
    let held = "";
    return (piece) => {
      const text = replaced(held + (piece ?? ""), this.#secrets);
      const cut = piece === undefined ? text.length : this.#safeEnd(text);
      held = text.slice(cut);
      return withoutShapes(text.slice(0, cut));
    };
  }

  #safeEnd(text: string): number {
    let cut = text.length;
    for (const secret of [...this.#secrets, KEY_START]) {
      const first = secret[0] as string;
      let at = text.indexOf(first, text.length - secret.length);
      while (at !== -1 && at < cut && !secret.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
      if (at !== -1) cut = Math.min(cut, at);
    }
    cut = startOfWord(text, cut);
    // Twice, for `Authorization: Bearer `.
    for (let round = 0; round < 2 && text[cut - 1] === " "; round++) {
      const from = Math.max(0, cut - MAX_OPEN_CHARACTERS);
      const open = text.slice(from, cut).search(OPEN_SHAPE);
      if (open === -1) break;
      cut = startOfWord(text, from + open);
    }
    const end = text.slice(Math.max(0, cut - MAX_KEY_CHARACTERS), cut);
    // The search from the start is much the quicker one.
    const key = end.includes(KEY_START) ? end.lastIndexOf(KEY_START) : -1;
    const isOpenKey = key !== -1 && !/-----END [A-Z ]+-----/.test(end.slice(key));
    return isOpenKey ? cut - end.length + key : cut;
  }
}

/** Text with no spaces, such as JSON, is cut at a comma. */
function startOfWord(text: string, end: number): number {
  const limit = Math.max(0, end - MAX_WORD_CHARACTERS);
  for (let at = end; at > limit; at--) {
    const code = text.charCodeAt(at - 1);
    if (code === 32 || code === 10 || code === 13 || code >= FIRST_IDEOGRAPH) return at;
  }
  return limit === 0 ? 0 : limit + text.slice(limit, end).indexOf(",") + 1;
}

/** A program may print a URL's password by itself. One that is a plain word would take that word out of every log. */
function passwordsIn(url: string): string[] {
  const passwords = urlPasswordsIn(url).flatMap(([start, end]) => {
    // Its end is a guess, so it may also end at an earlier `@`.
    const pieces = url.slice(start, end).split("@");
    return pieces.map((_, index) => pieces.slice(0, index + 1).join("@"));
  });
  const decoded = passwords.map(
    (password) => new URLSearchParams(`p=${password.replaceAll("+", "%2B")}`).get("p") ?? "",
  );
  return [...passwords, ...decoded].filter((password) => isLongEnough(password) && /[^a-z]/.test(password));
}

function escaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

function replaced(text: string, secrets: string[]): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, MARK), text);
}

/** A shorter value would turn up in ordinary text. */
function isLongEnough(value: string): boolean {
  return value.length >= 8 || (value.length >= 6 && mixesLettersAndDigits(value));
}

/** Not a word such as `postgres`, which a development password often is, and which an answer may have for its own sake. */
function isUnmistakable(value: string): boolean {
  return value.length >= 12 && mixesLettersAndDigits(value);
}

function mixesLettersAndDigits(value: string): boolean {
  return /\d/.test(value) && /[a-zA-Z]/.test(value);
}
