// Which of a change's files a reviewer should read more closely, since they decide what passes, and which less.
import { posix } from "node:path";
import { noting } from "../../base/faults.ts";
import type { FileRole } from "../../results/tasks.ts";
import { asInput, entriesOf, fromRaw, toRaw } from "../../worktree/run-git.ts";
import type { FileStat } from "../../worktree/trees/patch.ts";
import { gitOn, type Trees, withScratch } from "../../worktree/trees/store.ts";

const named = (...patterns: string[]) => new RegExp(`(^|/)(${patterns.join("|").replaceAll(".", "\\.")})$`);
const ANY = "[^/]*";

const CHECK_FOLDERS = /(^|\/)\.(github\/(workflows|actions)|circleci|buildkite|ci|husky|cargo)\//i;
const CHECK_SETTINGS = named(
  "package.json|.npmrc|deno.jsonc?|biome.jsonc?|turbo.json|.gitattributes|.gitignore|.worktreeinclude",
  `[tj]sconfig${ANY}.json|.(eslint|mocha|nyc|oxlint|babel)rc${ANY}|.eslintignore`,
  "(jest|vitest|vite|playwright|cypress|eslint|babel|karma).(config|conf|workspace).\\w+",
  "(GNUm|M|m)akefile|[Jj]ustfile|Taskfile.ya?ml|CMakeLists.txt|meson.build|BUILD(.bazel)?",
  "pyproject.toml|setup.(py|cfg)|(tox|pytest|mypy).ini|(noxfile|conftest).py|.?ruff.toml|.coveragerc",
  "Cargo.toml|go.mod|.golangci.\\w+|pom.xml|(build|settings).gradle(.kts)?|Package.swift|mix.exs",
  `Gemfile|Rakefile|.rspec|composer.json|phpunit.xml${ANY}|${ANY}.csproj`,
  "(.gitlab-ci|.travis|azure-pipelines|.pre-commit-config).ya?ml|Jenkinsfile",
);
/** On the usual disks of macOS and Windows, a tool that asks for `.npmrc` also gets `.NPMRC`. */
const CHECK_SETTINGS_IN_ANY_CASE = new RegExp(CHECK_SETTINGS, "i");
const TEST_FOLDERS = /(^|\/)(tests?|specs?|e2e|testdata|__tests__|__snapshots__|__mocks__)\//i;
const TESTS = named(`${ANY}[-_.](test|spec)s?.\\w+|test_${ANY}.\\w+|tests?.\\w+|${ANY}[a-z]Tests?.\\w+|${ANY}.snap`);
const GENERATED = named(
  "package-lock.json|npm-shrinkwrap.json|pnpm-lock.yaml|go.sum|Package.resolved|packages.lock.json",
  `${ANY}.(lock|lockb|lockfile|min.js|min.mjs|min.css|js.map|css.map)`,
);

/** `base` is the code before the task, so that a task cannot call its own files generated. */
export async function rolesOf(
  files: FileStat[],
  commands: string[],
  trees: Trees,
  base: string,
): Promise<(FileRole | null)[]> {
  if (files.length === 0) return [];
  const [words, marked] = await Promise.all([
    wordsIn(commands, trees, base).catch(noting("reading the scripts of package.json")),
    // A sandbox may allow no file to be written.
    markedAsGenerated(files, trees, base).catch(noting("reading .gitattributes")),
  ]);
  return files.map(({ path, from }) => {
    // A test that is renamed may no longer run.
    const paths = from === null ? [path] : [path, from];
    if (paths.some((one) => words?.has(one) || CHECK_FOLDERS.test(one) || CHECK_SETTINGS_IN_ANY_CASE.test(one)))
      return "check";
    if (paths.some((one) => TEST_FOLDERS.test(one) || TESTS.test(one))) return "test";
    return (marked?.get(path) ?? GENERATED.test(path)) ? "generated" : null;
  });
}

/** Those of the commands, and of the scripts of package.json that they name. Any of them may be a path. */
async function wordsIn(commands: string[], { git }: Trees, base: string): Promise<Set<string>> {
  const split = (command: string) => command.split(/[\s'"=;&|()]+/).map((word) => posix.normalize(word));
  const words = new Set(commands.flatMap(split));
  if (!["npm", "pnpm", "yarn", "bun"].some((runner) => words.has(runner))) return words;
  const manifest = await git(["cat-file", "--batch"], { input: `${base}:package.json\n` });
  const scripts = JSON.parse(fromRaw(manifest.slice(manifest.indexOf("\n") + 1)) || "{}").scripts;
  // A set also goes through what is added to it on the way.
  for (const word of words)
    if (typeof scripts?.[word] === "string") for (const one of split(scripts[word])) words.add(one);
  return words;
}

/** For each file that `linguist-generated` is set or unset for. */
function markedAsGenerated(files: FileStat[], trees: Trees, base: string): Promise<Map<string, boolean>> {
  return withScratch(trees, async (folder, index) => {
    const git = gitOn(trees, folder, index);
    await git(["read-tree", base]);
    const paths = asInput(files.map(({ path }) => toRaw(path)));
    const answers = entriesOf(await git(["check-attr", "--cached", "-z", "--stdin", "linguist-generated"], paths));
    const values = files.map(({ path }, place) => [path, answers[3 * place + 2] ?? "unspecified"] as const);
    return new Map(
      values.flatMap(([path, value]) => (value === "unspecified" ? [] : [[path, ["set", "true"].includes(value)]])),
    );
  });
}
