// The system's own sandbox, for commands that run an agent's code: bubblewrap on Linux, and Seatbelt on macOS.

import { execFile } from "node:child_process";
import { existsSync, lstatSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { oneLine, shorten } from "../../base/text.ts";
import { HOSTS } from "../../hosts/registry.ts";
import { SANDBOX } from "../../platform/facts.ts";
import { seatbeltWords } from "../../platform/seatbelt.ts";
import type { Settings } from "../../settings/config.ts";
import { findProgram } from "../../settings/find-program.ts";
import { type Env, isWithin, type Paths, realTarget } from "../../settings/paths.ts";
import { stateFolder } from "../../settings/state-folder.ts";
import { foldersOnPath } from "../../settings/variables.ts";
import { withoutProjects } from "../rights/project-environment.ts";

export interface Cell {
  /** It may write these two, and nothing else. */
  worktree: string;
  temporary: string;
  /** The checkout that the worktree was made from, whose code must not run, and its git folder. For work in place, it is the worktree. */
  checkout: string;
  gitFolder: string;
  hasNetwork: boolean;
  /** Files of the worktree that it must not read. */
  masked: string[];
  /** The command's program and variables, whose folders must stay in reach. */
  program: string;
  env: Env;
}

/** Gives what goes before a command. */
export type Sandbox = (cell: Cell) => { words: string[]; temporary: string };

/** Logins, and the sockets of programs that would act for whoever connects. */
const PRIVATE = [
  ...[".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".netrc", ".git-credentials", ".claude.json"],
  ...[".config/gh", ".config/gcloud", ".local/share/keyrings", ".local/share/opencode", ".local/share/kilo"],
  ...["Library/Keychains", "Library/Cookies"],
];
/** Only a setup needs the registries. */
const OF_REGISTRIES = [".npmrc", ".yarnrc.yml", ".pypirc", ".cargo/credentials.toml", ".gem/credentials"];
/** A read-only mount does not keep a program from a socket, and these are where sockets lie. */
const SOCKET_FOLDERS = ["/run", "/var/tmp", "/mnt/wsl", "/mnt/wslg"];
const PROBE_MS = 10_000;

/** A string says why there is none, and what would give one. */
export async function findSandbox(settings: Settings): Promise<Sandbox | string> {
  if (SANDBOX === "seatbelt") {
    // With every kind of rule, so that one which this macOS does not know shows here.
    const some = ["/private/var/empty"];
    const rules = { hidden: some, readable: some, writable: some, readOnly: some, masked: some, hasNetwork: false };
    const problem = await tryOut([...seatbeltWords(rules), "/usr/bin/true"]);
    return problem ? `sandbox-exec does not work here (${problem})` : (cell) => seatbelt(cell, settings);
  }
  if (!SANDBOX) return "this system has no sandbox that we can use; WSL has";
  const program = findProgram("bwrap", withoutProjects(settings), settings.paths.home);
  if (!program) return "bwrap is not installed (the package bubblewrap)";
  const problem = await tryOut([program, ...APART, "--unshare-net", "--", program, "--version"]);
  if (!problem) return (cell) => bubblewrap(program, cell, settings);
  return `bwrap does not work here (${problem}); it needs unprivileged user namespaces`;
}

/** What a host's sandbox would look for in vain on this PATH. `programs` are those that it needs beside bubblewrap. */
export function missingFor(programs: string[], env: Env, { home }: Paths): string[] {
  return SANDBOX === "bubblewrap" ? ["bwrap", ...programs].filter((name) => !findProgram(name, env, home)) : [];
}

const APART = [
  ...["--die-with-parent", "--new-session", "--cap-drop", "ALL", "--unshare-pid", "--unshare-ipc"],
  ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
];

function bubblewrap(program: string, cell: Cell, settings: Settings): ReturnType<Sandbox> {
  const { worktree, temporary, checkout, gitFolder, hasNetwork, env } = cell;
  const replaced = checkout === worktree ? [] : [checkout];
  const emptied = SOCKET_FOLDERS.filter(isFolder);
  const hidden = privatePaths(cell, settings);
  const within = (folders: string[]) => (path: string) => folders.some((folder) => isWithin(path, folder));
  const readable = (path: string) => ["--ro-bind-try", path, path];
  const programs = programFolders(cell);
  const environments = [env.VIRTUAL_ENV ?? [], env.CONDA_PREFIX ?? []].flat();
  const needed = [
    ...new Set([
      settings.paths.home,
      "/run/current-system",
      realTarget("/etc/resolv.conf"),
      ...programs,
      ...environments,
    ]),
  ];
  const isNeeded = (path: string) =>
    !within([worktree, checkout])(path) && !["/tmp", ...emptied, ...hidden].includes(path);
  const words = [
    ...[program, ...APART, ...(hasNetwork ? [] : ["--unshare-net"])],
    ...emptied.flatMap((folder) => ["--tmpfs", folder]),
    ...["--bind", temporary, "/tmp"],
    ...needed
      .filter(within(["/tmp", ...emptied]))
      .filter(isNeeded)
      .flatMap(readable),
    ...hidden.flatMap((path) => (isFolder(path) ? ["--tmpfs", path] : ["--dev-bind", "/dev/null", path])),
    ...programs.filter(within(hidden)).filter(isNeeded).flatMap(readable),
    // Whatever still names the checkout, as an environment that lies elsewhere may, finds the worktree's files there.
    ...replaced.flatMap((folder) => [
      ...["--tmpfs", folder],
      ...readdirSync(worktree)
        .filter((name) => name !== ".git")
        .flatMap((name) => ["--symlink", join(worktree, name), join(folder, name)]),
    ]),
    ...readable(gitFolder),
    ...["--bind", worktree, worktree, ...readable(join(worktree, ".git"))],
    ...cell.masked.flatMap((path) => ["--dev-bind", "/dev/null", path]),
    ...[...replaced, ...hidden.filter(isFolder).filter((path) => !isWithin(path, checkout))].flatMap((path) => [
      "--remount-ro",
      path,
    ]),
    "--",
  ];
  return { words, temporary: "/tmp" };
}

function seatbelt(cell: Cell, settings: Settings): ReturnType<Sandbox> {
  const [worktree, temporary] = [realTarget(cell.worktree), realTarget(cell.temporary)];
  const [checkout, gitFolder] = [realTarget(cell.checkout), realTarget(cell.gitFolder)];
  const hidden = privatePaths(cell, settings);
  const isInHidden = (folder: string) => hidden.some((path) => folder !== path && isWithin(folder, path));
  const words = seatbeltWords({
    hidden: [checkout, ...hidden],
    readable: [gitFolder, ...programFolders(cell).map(realTarget).filter(isInHidden)],
    writable: [worktree, temporary],
    readOnly: [join(worktree, ".git"), gitFolder],
    masked: cell.masked.map(realTarget),
    hasNetwork: cell.hasNetwork,
  });
  return { words, temporary };
}

function programFolders({ env, program }: Cell): string[] {
  return [...foldersOnPath(env), dirname(program), dirname(realTarget(program))];
}

function privatePaths({ hasNetwork }: Cell, settings: Settings): string[] {
  const { paths, env } = settings;
  const ofHosts = HOSTS.flatMap(({ settings }) =>
    settings ? [join(paths.home, settings.folder), env[settings.variable ?? ""] || []].flat() : [],
  );
  const all = [
    paths.trusted,
    paths.data,
    stateFolder(settings),
    ...ofHosts,
    ...[...PRIVATE, ...(hasNetwork ? [] : OF_REGISTRIES)].map((name) => join(paths.home, name)),
  ];
  const present = [...new Set(all.filter(existsSync).map(realTarget))].filter(
    (path) => !isWithin(realTarget(paths.home), path),
  );
  return present.filter((path) => !present.some((other) => other !== path && isWithin(path, other)));
}

function isFolder(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** What went wrong, if anything did. */
function tryOut([program = "", ...args]: string[]): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(program, args, { env: {}, timeout: PROBE_MS }, (error, _, stderr) =>
      resolve(error ? shorten(oneLine(stderr || error.message), 200) : undefined),
    );
  });
}
