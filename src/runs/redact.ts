import { isSecretName } from "../hosts/secret-name.ts";
import type { Env } from "../settings/paths.ts";

const MARK = "[redacted]";
/** A shorter value would turn up in ordinary text. */
const MIN_SECRET_CHARACTERS = 8;

/** Not a word such as `postgres`, which a development password often is, and which an answer may have for its own sake. */
const UNMISTAKABLE = /^(?=.*\d)(?=.*[a-z]).{12}/is;

const KEY_START = "-----BEGIN ";
const WELL_KNOWN = new RegExp(
  [
    "\\bsk-[\\w-]{20,400}",
    "\\b(?:gh[pousr]|github_pat|npm|[sr]k_live)_\\w{20,400}",
    "\\b(?:xox[abprs]-|glpat-|xai-|AIza)[\\w-]{20,400}",
    "\\bA[KS]IA[A-Z0-9]{16}\\b",
    "\\bBearer [\\w+/=.~-]{16,4000}",
    `${KEY_START}[A-Z ]{0,20}PRIVATE KEY-----[^-]{0,8000}(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?`,
  ].join("|"),
  "g",
);
const IN_A_TOKEN = /[\w+/=.~-]/;
const MAX_TOKEN_CHARACTERS = 512;
const MAX_KEY_CHARACTERS = 8192;

/** Keeps secrets out of what a run leaves on disk. */
export class Redactor {
  /** Longest first, in case one holds another. */
  #secrets: string[] = [];

  /** Takes the values of the variables whose names say that they are secret, and of the one that is named. */
  learn(env: Env, keyVariable?: string): void {
    const values = Object.entries(env).flatMap(([name, value = ""]) => {
      const isSecret = name === keyVariable || (isSecretName(name) && !/^([/~]|\d+$)/.test(value));
      return isSecret && value.length >= MIN_SECRET_CHARACTERS ? [value, JSON.stringify(value).slice(1, -1)] : [];
    });
    this.#secrets = [...new Set([...this.#secrets, ...values])].sort((a, b) => b.length - a.length);
  }

  /** For an answer, in which what only looks like a key may be what was asked for. */
  withoutOwnKeys(text: string): string {
    return replaced(
      text,
      this.#secrets.filter((secret) => UNMISTAKABLE.test(secret)),
    );
  }

  without(text: string): string {
    return replaced(text, this.#secrets).replace(WELL_KNOWN, MARK);
  }

  /** For text that comes in pieces: holds back an end that may be the start of a secret. `undefined` flushes. */
  stream(): (piece?: string) => string {
    let held = "";
    return (piece) => {
      const text = replaced(held + (piece ?? ""), this.#secrets);
      const cut = piece === undefined ? text.length : this.#safeEnd(text);
      held = text.slice(cut);
      return text.slice(0, cut).replace(WELL_KNOWN, MARK);
    };
  }

  #safeEnd(text: string): number {
    let cut = text.length;
    while (cut > text.length - MAX_TOKEN_CHARACTERS && IN_A_TOKEN.test(text[cut - 1] ?? "")) cut--;
    if (text.endsWith("Bearer ", cut)) cut -= "Bearer ".length;
    for (const secret of [...this.#secrets, KEY_START]) {
      const first = secret[0] as string;
      let at = text.indexOf(first, text.length - secret.length);
      while (at !== -1 && at < cut && !secret.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
      if (at !== -1) cut = Math.min(cut, at);
    }
    const end = text.slice(-MAX_KEY_CHARACTERS);
    const key = end.lastIndexOf(KEY_START);
    const isOpenKey = key !== -1 && !/-----END [A-Z ]+-----\s/.test(end.slice(key));
    return isOpenKey ? Math.min(cut, text.length - end.length + key) : cut;
  }
}

function replaced(text: string, secrets: string[]): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, MARK), text);
}
