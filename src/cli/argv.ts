/** The command's name, found without a parser so that only that command need be loaded. */
export function commandIn(argv: string[]): string | undefined {
  const isValue = (index: number) => argv[index - 1] === "--as" || argv[index - 1] === "--project";
  return argv.find((word, index) => !word.startsWith("-") && !isValue(index));
}
