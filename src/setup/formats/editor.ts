import type { Path } from "./tree.ts";

/** Changes the text of one kind of file as little as it can. `remove` undoes `add`, byte for byte. */
export interface Editor {
  /** Throws an `Unusable`. */
  parse(text: string): unknown;
  /** `parent` exists and lacks `key`. A number appends to a list. */
  add(text: string, parent: Path, key: string | number, value: unknown): string;
  replace(text: string, path: Path, value: unknown): string;
  remove(text: string, path: Path): string;
  offsetOf(text: string, path: Path): number | undefined;
}

/** Why a file is left alone. The message goes after the file's name. */
export class Unusable extends Error {
  readonly line?: number;
  readonly remedy: string;

  constructor(problem: string, { line, remedy = "Correct the file" }: { line?: number; remedy?: string } = {}) {
    super(problem);
    this.line = line;
    this.remedy = remedy;
  }
}
