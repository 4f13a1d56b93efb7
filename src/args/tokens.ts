// Splits a command line as `util.parseArgs` does when it is not strict. Node compiles that function on first use, which
// would add 0.7 ms to every command and every hook.

export type Token =
  | { kind: "positional"; value: string }
  | { kind: "option-terminator" }
  | { kind: "option"; index: number; name: string; rawName: string; value?: string; inlineValue?: boolean };

export type KnownOptions = Record<string, { type: "string" | "boolean"; short?: string }>;

export function splitLine(args: string[], options: KnownOptions): Token[] {
  const tokens: Token[] = [];
  const takesValue = (name: string) => Object.hasOwn(options, name) && options[name]?.type === "string";
  for (let at = 0; at < args.length; at++) {
    const [index, word] = [at, args[at] ?? ""];
    const addOption = (name: string, rawName: string, inline?: string) => {
      const value = inline ?? (takesValue(name) ? args[++at] : undefined);
      tokens.push({ kind: "option", index, name, rawName, value, inlineValue: inline !== undefined });
    };
    if (word === "--") {
      const rest = args.slice(at + 1).map((value) => ({ kind: "positional", value }) as const);
      return [...tokens, { kind: "option-terminator" }, ...rest];
    }
    if (word.startsWith("--")) {
      const equals = word.indexOf("=", 3);
      const rawName = equals === -1 ? word : word.slice(0, equals);
      addOption(rawName.slice(2), rawName, equals === -1 ? undefined : word.slice(equals + 1));
    } else if (word.startsWith("-") && word !== "-") {
      // In a group such as `-an5`, the first letter that takes a value takes the rest.
      for (let place = 1; place < word.length; place++) {
        const letter = word.charAt(place);
        const name = Object.keys(options).find((long) => options[long]?.short === letter) ?? letter;
        addOption(name, `-${letter}`, (takesValue(name) && word.slice(place + 1)) || undefined);
        if (takesValue(name)) break;
      }
    } else tokens.push({ kind: "positional", value: word });
  }
  return tokens;
}

/** The words of a line, and the last value of each of these options. Any other option is passed over. */
export function readLoosely<Name extends string>(args: string[], ...names: Name[]) {
  const tokens = splitLine(args, Object.fromEntries(names.map((name) => [name, { type: "string" }])));
  const values: Partial<Record<Name, string>> = {};
  for (const token of tokens)
    if (token.kind === "option" && names.includes(token.name as Name)) values[token.name as Name] = token.value;
  return { values, words: tokens.flatMap((token) => (token.kind === "positional" ? token.value : [])) };
}
