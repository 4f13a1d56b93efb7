import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Paths } from "../../settings/paths.ts";

/** Beside `config.json`, because a host takes its permissions from some of these files. */
export function scratchFolder({ trusted }: Paths, runId: string): string {
  return join(trusted, "launching", runId);
}

/** What a host is given for one launch. Each launch gets a fresh folder. */
export class ScratchFiles {
  readonly #parent: string;
  #folder: string | undefined;

  constructor(paths: Paths, runId: string) {
    this.#parent = scratchFolder(paths, runId);
  }

  folder(): string {
    mkdirSync(this.#parent, { recursive: true, mode: 0o700 });
    this.#folder ??= mkdtempSync(join(this.#parent, "launch-"));
    return this.#folder;
  }

  write(name: string, content: Buffer | string): string {
    const path = join(this.folder(), name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode: 0o600 });
    return path;
  }

  remove(): void {
    if (this.#folder) rmSync(this.#parent, { recursive: true, force: true, maxRetries: 3 });
    this.#folder = undefined;
  }
}
