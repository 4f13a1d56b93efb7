/** What to do next, as data. Each face words it for itself: as a command, or as a tool call. */
export interface Suggestion {
  /** Such as `done` or `runs wait`. */
  verb: string;
  /** The arguments that follow the verb. */
  words: string[];
  /** By their names on the command line. */
  options: Record<string, string | true | undefined>;
}

/** Stands for a text that the reader has to write. */
export const BLANK = "…";

export function suggest(verb: string, words: string | string[] = [], options: Suggestion["options"] = {}): Suggestion {
  return { verb, words: [words].flat(), options };
}

export function commandOf({ verb, words, options }: Suggestion): string {
  const flags = Object.entries(options).flatMap(([name, value]) =>
    value === undefined ? [] : value === true ? `--${name}` : [`--${name}`, asWord(value)],
  );
  return ["agentbridge", verb, ...words.map(asWord), ...flags].join(" ");
}

/** The options that a person may give without their flags, in the order of their places. */
export const SHORT_FORMS: Record<string, string[]> = {
  send: ["to", "subject"],
  message: ["to", "body"],
  reassign: ["to", "body"],
  handoff: ["to", "body"],
  review: ["verdict", "body"],
  done: ["result"],
  answer: ["body"],
  comment: ["body"],
  question: ["body"],
  fail: ["body"],
  reopen: ["body"],
};

/** One of our own commands as a person types it. An agent keeps the flags, which a tool's fields and stdin go by. */
export function inShort(command: string): string {
  const [head = "", ...flags] = command.split(" --");
  const names = SHORT_FORMS[head.split(" ")[1] ?? ""] ?? [];
  const placed = names.flatMap((name) => flags.filter((flag) => flag.startsWith(`${name} `)));
  const words = placed.map((flag) => flag.slice(flag.indexOf(" ") + 1));
  return [[head, ...words].join(" "), ...flags.filter((flag) => !placed.includes(flag))].join(" --");
}

function asWord(value: string): string {
  // Compiling the second expression takes most of a millisecond, which most words can do without.
  const isPlain = /^[\w.-]+$/.test(value) || (value !== BLANK && /^[\p{L}\p{M}\p{N}_@%+=:,./-]+$/u.test(value));
  return isPlain ? value : `'${value.replaceAll("'", "'\\''")}'`;
}
