// The checks that the person has given with `send --check`. The journal cannot prove whose a command is, and these files can.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Paths } from "../../settings/paths.ts";

export function rememberAsOwn(command: string, checkout: string, paths: Paths): void {
  const record = recordOf(command, checkout, paths);
  mkdirSync(dirname(record), { recursive: true, mode: 0o700 });
  writeFileSync(record, "", { mode: 0o600 });
}

export function isOwnCommand(command: string, checkout: string, paths: Paths): boolean {
  return existsSync(recordOf(command, checkout, paths));
}

function recordOf(command: string, checkout: string, { trusted }: Paths): string {
  return join(
    trusted,
    "own-checks",
    createHash("sha256")
      .update(JSON.stringify([command, checkout]))
      .digest("hex"),
  );
}
