import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { shellWord } from "../platform/shell-word.ts";
import type { Settings } from "../settings/config.ts";
import { projectConfig } from "../settings/project-config.ts";
import { savedText } from "../system/files.ts";
import { isRealCheckout } from "../worktree/head.ts";
import { checkoutAt } from "../worktree/layout.ts";

const MAX_MANIFEST_BYTES = 1024 * 1024;
const RUNNERS = {
  "pnpm-lock.yaml": "pnpm test",
  "yarn.lock": "yarn test",
  "bun.lock": "bun run test",
  "bun.lockb": "bun run test",
};

/** The command that would give a checkout's project a check. Undefined if it has one, or its manifest suggests none. */
export function commandToSetCheck(checkout: string | undefined, settings: Settings): string | undefined {
  const root = checkout && isRealCheckout(checkout) ? checkoutAt(checkout)?.root : undefined;
  const check = checkout && root && !projectConfig(root, settings).check ? suggestedCheck(checkout) : undefined;
  return check && `agentbridge project set --check ${shellWord(check)}`;
}

/** Only a fixed word of ours is ever suggested, as the manifest is the repository's. */
export function suggestedCheck(folder: string): string | undefined {
  const has = (name: string) => existsSync(join(folder, name));
  const says = (name: string, pattern: RegExp) => {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= MAX_MANIFEST_BYTES && pattern.test(savedText(join(folder, name)) ?? "");
  };
  if (says("package.json", /"test"\s*:\s*"(?!echo \\"Error: no test)/))
    return Object.entries(RUNNERS).find(([lock]) => has(lock))?.[1] ?? "npm test";
  if (has("Cargo.toml")) return "cargo test --offline";
  if (has("go.mod")) return "go test ./...";
  if (has("pytest.ini") || ["pyproject.toml", "setup.cfg", "tox.ini"].some((name) => says(name, /pytest/)))
    return `${has(".venv") ? ".venv/bin/python" : "python3"} -m pytest`;
  return says("Makefile", /^test\s*:/m) ? "make test" : undefined;
}
