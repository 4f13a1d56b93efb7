/** Agents run these all day, so they have a bundle without the other commands. */
export function isEveryday(name: string | undefined): boolean {
  return ["send", "claim", "question", "answer", "review", "done", "inbox", "show", "status"].includes(name ?? "");
}

/** The command's name, found without a parser so that only that command need be loaded. */
export function commandIn(argv: string[]): string | undefined {
  const isValue = (index: number) => argv[index - 1] === "--as" || argv[index - 1] === "--project";
  return argv.find((word, index) => !word.startsWith("-") && !isValue(index));
}
