// Which bundle holds each module. A module is in one bundle only, so any split is correct, and this one is for speed.
import { reachedFrom } from "./modules.js";

/**
 * These run, with all that they import, as `core` is opened. Their top levels do next to nothing, and the wrapper that
 * puts a module off until it is imported costs more than that.
 */
const RUN_AT_ONCE = [
  "src/main.ts",
  "src/hook/run.ts",
  "src/hook/status-line.ts",
  "src/cli/run.ts",
  "src/features/inbox/inbox-handlers.ts",
  "src/features/tasks/lifecycle-handlers.ts",
  "src/features/reservations/claim-files.ts",
  "src/features/reservations/edit-overlaps.ts",
  "src/features/reservations/task-edits.ts",
  "src/settings/parse-config.ts",
  // `reading` and `runs` both need these, and should not need each other.
  "src/base/since.ts",
  "src/context/patience.ts",
];

/** A module goes to the first of these whose files it is among or is imported by. Dynamic imports do not count. */
const BY_START = {
  // What hosts and agents run all day.
  core: [
    ...RUN_AT_ONCE,
    "src/features/inbox/verbs.ts",
    "src/features/tasks/verbs.ts",
    "src/secrets/redactor.ts",
    "src/worktree/survey.ts",
  ],
  // What looks through the board, its history or a capture.
  reading: [
    "src/features/history/verbs.ts",
    "src/features/pauses/waits.ts",
    "src/features/history/raw-log-reply.ts",
    "src/features/history/search-reply.ts",
    "src/features/tasks/reading-verbs.ts",
    "src/features/tasks/reading-handlers.ts",
    "@secretlint/secretlint-rule-preset-recommend",
  ],
  // What stands between a request and an agent's start.
  runs: [
    "src/cli/all-commands.ts",
    "src/delivery/courier.ts",
    "src/features/runs/ask-terminal.ts",
    "src/features/runs/await-run.ts",
    "src/system/watch.ts",
  ],
  // All that a write needs in a team.
  team: ["src/store/remote/journal.ts"],
};

/** Any other goes to the first of these whose large packages it needs, or else to `commands`. */
const BY_PACKAGE = {
  tui: /^(ink|react|yoga-layout)\b/,
  highlight: /^refractor\b/,
  team: /^@nats-io\//,
  servers: /^(zod|hono|ajv|yaml|@hono|@modelcontextprotocol|@agentclientprotocol)\b/,
};

/** Packages that may be in several bundles, as nothing depends on there being one copy of them. */
export const STATELESS_PACKAGES = [
  "fastest-levenshtein",
  "jsonc-parser",
  "lossless-json",
  "shell-quote",
  // These start programs.
  "cross-spawn",
  "isexe",
  "path-key",
  "shebang-command",
  "shebang-regex",
  "which",
  // These measure text.
  "ansi-regex",
  "ansi-styles",
  "emoji-regex",
  "get-east-asian-width",
  "string-width",
  "strip-ansi",
  "wrap-ansi",
];

export function runAtOnce(modules) {
  return reachedFrom(RUN_AT_ONCE, modules);
}

/** The name of each module's bundle, by the module's path. */
export function assignBundles(modules) {
  const bundleOf = new Map();
  for (const [bundle, starts] of Object.entries(BY_START)) {
    for (const path of reachedFrom(starts, modules)) if (!bundleOf.has(path)) bundleOf.set(path, bundle);
  }
  for (const path of modules.keys()) {
    if (bundleOf.has(path)) continue;
    const needs = [...reachedFrom([path], modules)].flatMap((reached) => modules.get(reached).packages);
    const [bundle] = Object.entries(BY_PACKAGE).find(([, large]) => needs.some((name) => large.test(name))) ?? [];
    bundleOf.set(path, bundle ?? "commands");
  }
  return bundleOf;
}
