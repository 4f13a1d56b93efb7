// Node's readline reports a paste letter by letter, and takes Escape and the key after it for one key.
import type { Readable } from "node:stream";

/** A character has itself as its name, and as its text. */
export interface Key {
  name: string;
  text?: string;
}

const ESCAPE = "\u001b";
const [PASTE_START, PASTE_END] = [`${ESCAPE}[200~`, `${ESCAPE}[201~`];
/** How long the rest of a sequence may take before it is the Escape key, and the rest of a paste before it is lost. */
const [SEQUENCE_MS, PASTE_MS] = [30, 2000];

const CONTROLS: Record<string, string> = {
  "\r": "enter",
  "\n": "newline",
  "\t": "tab",
  "\b": "backspace",
  "\u007f": "backspace",
};

/** By what follows the escape character, without the `[` or `O`. */
const SEQUENCES: Record<string, string> = {
  "\r": "newline",
  A: "up",
  B: "down",
  C: "right",
  D: "left",
  H: "home",
  F: "end",
  Z: "backtab",
  "1~": "home",
  "7~": "home",
  "4~": "end",
  "8~": "end",
  "3~": "delete",
  "5~": "pageup",
  "6~": "pagedown",
};

export function readKeys(input: Readable, onKeys: (keys: Key[]) => void): void {
  let rest = "";
  let timer: NodeJS.Timeout | undefined;
  const take = (isLast: boolean) => {
    const keys: Key[] = [];
    for (let next = firstKey(rest, isLast); next; next = firstKey(rest, isLast)) {
      keys.push(next.key);
      rest = rest.slice(next.length);
    }
    if (rest) timer = setTimeout(take, rest.startsWith(PASTE_START) ? PASTE_MS : SEQUENCE_MS, true);
    if (keys.length > 0) onKeys(keys);
  };
  input.setEncoding("utf8").on("data", (chunk: string) => {
    clearTimeout(timer);
    rest += chunk;
    take(false);
  });
}

/** Undefined while it may be incomplete. */
function firstKey(input: string, isLast: boolean): { key: Key; length: number } | undefined {
  const [first] = input;
  if (first === undefined) return undefined;
  if (input.startsWith(PASTE_START)) {
    const end = input.indexOf(PASTE_END);
    if (end < 0 && !isLast) return undefined;
    const text = input.slice(PASTE_START.length, end < 0 ? undefined : end).replace(/\r\n?/g, "\n");
    return { key: { name: "paste", text }, length: end < 0 ? input.length : end + PASTE_END.length };
  }
  if (first === ESCAPE) {
    const after = input.slice(1, 40);
    const sequence = /^(?:\r|O[A-Z]|\[[0-?]*[@-~])/.exec(after)?.[0];
    if (sequence) return { key: { name: SEQUENCES[sequence.replace(/^[[O]/, "")] ?? "" }, length: sequence.length + 1 };
    return !isLast && /^(O|\[[0-?]*)?$/.test(after) ? undefined : { key: { name: "escape" }, length: 1 };
  }
  const control = first < " " ? `ctrl-${String.fromCharCode(first.charCodeAt(0) + 96)}` : undefined;
  const name = CONTROLS[first] ?? control;
  return { key: name ? { name } : { name: first, text: first }, length: first.length };
}
