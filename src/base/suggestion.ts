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

function asWord(value: string): string {
  // Compiling the second expression takes most of a millisecond, which most words can do without.
  const isPlain = /^[\w.-]+$/.test(value) || (value !== BLANK && /^[\p{L}\p{M}\p{N}_@%+=:,./-]+$/u.test(value));
  return isPlain ? value : `'${value.replaceAll("'", "'\\''")}'`;
}
