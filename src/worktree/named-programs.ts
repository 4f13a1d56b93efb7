// Keeps git from running the programs that a repository's settings name.
import type { Env } from "../settings/paths.ts";
import { entriesOf, fromRaw, type Raw } from "./run-git.ts";

interface Setting {
  name: string;
  value: string;
  /** It comes from the person's or the system's settings, and not from the repository's. */
  isOwn: boolean;
}

const FILTER = /^filter\.(.*)\.(clean|smudge|process)$/s;

/** Reads `git config -z --list --show-scope`. */
export function settingsIn(listing: Raw): Setting[] {
  const entries = entriesOf(listing).map(fromRaw);
  return entries.flatMap((entry, index) => {
    const [name = "", ...value] = entry.split("\n");
    const isOwn = !["local", "worktree"].includes(entries[index - 1] ?? "");
    return index % 2 === 0 ? [] : { name, value: value.join("\n"), isOwn };
  });
}

/**
 * All but LFS as the person has set it up. Even another filter of theirs would start in a folder of an agent's files,
 * where `python -m NAME` runs what it finds.
 */
export function filtersToTurnOff(settings: Setting[]): string[] {
  const isOwn = ({ name, value }: Setting) =>
    settings.some((own) => own.isOwn && own.name === name && own.value === value);
  const isLfsOwn = settings
    .filter(({ name }) => FILTER.exec(name)?.[1] === "lfs" || name.startsWith("lfs.extension."))
    .every(isOwn);
  const names = settings.flatMap(({ name }) => FILTER.exec(name)?.[1] ?? []);
  return [...new Set(names)].filter((name) => name !== "lfs" || !isLfsOwn);
}

/** Newer gits also take hooks from the config, whatever `core.hooksPath` says. `-c` cannot spell every name. */
export function overriding(settings: Setting[], filters: string[], taken: number): Env {
  const hooks = settings.flatMap(({ name }) => /^(hook\..*)\.event$/s.exec(name)?.[1] ?? []);
  const overrides = [
    ...hooks.map((hook) => [`${hook}.enabled`, "false"]),
    ...filters.flatMap((name) =>
      ["clean", "smudge", "process", "required"].map((key) => [`filter.${name}.${key}`, ""]),
    ),
  ];
  return Object.fromEntries([
    // A download would run the repository's transfer program.
    ["GIT_LFS_SKIP_SMUDGE", "1"],
    ["GIT_CONFIG_COUNT", String(taken + overrides.length)],
    ...overrides.flatMap(([name, value], index) => [
      [`GIT_CONFIG_KEY_${taken + index}`, name],
      [`GIT_CONFIG_VALUE_${taken + index}`, value],
    ]),
  ]);
}
