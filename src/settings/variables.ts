// Which of a process's variables describe only where and how that process was started, and which only the machine.

import { delimiter, isAbsolute } from "node:path";
import { HOSTS, NAME_VARIABLES, sessionMarkers } from "../hosts/registry.ts";
import { VARIABLES_IGNORE_CASE } from "../platform/facts.ts";
import { type Env, isWithin } from "./paths.ts";

/** Names the variables that were set for one run alone, so that a run which it asks for does not get them. */
const ADDED_VARIABLE = "AGENTBRIDGE_ADDED";

const CALLER_VARIABLES = anyOf([
  // With the server's token, an agent could act as the person.
  "AGENTBRIDGE_(TOKEN|TREE|SESSION|RUN_HOST|PERMISSIONS|HOOK_INPUT|ADDED|WITHHELD)",
  // The sandbox and the editor that a host works in.
  "SANDBOX_RUNTIME|CLAUDE_CODE_SSE_PORT|ENABLE_IDE_INTEGRATION|GEMINI_CLI_IDE_.*|VSCODE_.*|ELECTRON_RUN_AS_NODE|NVIM",
  "CLAUDE_CODE_CHILD_SESSION|CLAUDE_CODE_EXECPATH|CLAUDE_EFFORT|CLAUDE_PLUGIN_.*|CODEX_INTERNAL_.*|GEMINI_(PROJECT_DIR|CWD)",
  // The terminal and the shell.
  "TERM|TERM_(PROGRAM|PROGRAM_VERSION|SESSION_ID)|COLORTERM|COLUMNS|LINES|(SSH|GPG)_TTY|WINDOWID|TMUX|TMUX_PANE|STY",
  "(KITTY|WEZTERM|ITERM|KONSOLE|GNOME_TERMINAL|ALACRITTY)_.*|ZELLIJ|ZELLIJ_(PANE_ID|SESSION_NAME)|WT_(SESSION|PROFILE_ID)",
  "PWD|OLDPWD|SHLVL|_",
  // What git sets for its hooks and aliases would point the git of a run at the caller's repository or index.
  "GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|NAMESPACE|CONFIG|CONFIG_PARAMETERS|REFLOG_ACTION)",
  "GIT_(OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|GRAFT_FILE|SHALLOW_FILE|(AUTHOR|COMMITTER)_DATE)",
  // The script, the build or the service that the caller is a part of.
  "npm_(lifecycle_.*|package_.*|command|config_local_prefix)|INIT_CWD|MAKEFLAGS|MFLAGS|MAKELEVEL",
  "NODE_(CHANNEL_.*|UNIQUE_ID)|NOTIFY_SOCKET|LISTEN_(FDS|PID|FDNAMES)|INVOCATION_ID|JOURNAL_STREAM",
]);

/** These belong to the caller only where the first is set: git names a commit's author, and VS Code its password prompt. */
const COMPANIONS = {
  GIT_AUTHOR_DATE: ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL"],
  VSCODE_GIT_ASKPASS_MAIN: ["GIT_ASKPASS"],
};

/** What the system sets as the person logs in, and no profile would bring back. */
const MACHINE = anyOf([
  "HOME|USER|LOGNAME|SHELL|LANG|LC_(ALL|CTYPE|MESSAGES)|TMPDIR|SSH_AUTH_SOCK|__CF_USER_TEXT_ENCODING",
  "DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|XDG_(RUNTIME_DIR|CURRENT_DESKTOP|SESSION_TYPE)",
  "WSL_(DISTRO_NAME|INTEROP)|SystemRoot|SystemDrive|windir|ComSpec|PATHEXT|OS|TEMP|TMP|PROCESSOR_ARCHITECTURE",
  "USER(NAME|DOMAIN|PROFILE)|HOME(DRIVE|PATH)|(LOCAL)?APPDATA|Program(Data|Files.*|W6432)",
  "AGENTBRIDGE_(HOME|CONFIG|NOTIFY|DEBUG)",
]);

/** Each names a folder of tools that was switched on for one project, wherever it lies. */
const TOOL_FOLDERS = ["VIRTUAL_ENV", "CONDA_PREFIX"];

function anyOf(patterns: string[]): RegExp {
  return new RegExp(`^(${patterns.join("|")})$`, VARIABLES_IGNORE_CASE ? "i" : "");
}

/** What a process may hand on within its own project: all but its session, sandbox, terminal and the like. */
export function withoutCallerVariables(env: Env): Env {
  const named = new Set([
    ...sessionMarkers(),
    ...NAME_VARIABLES,
    ...(env[ADDED_VARIABLE]?.split(",") ?? []),
    ...Object.entries(COMPANIONS).flatMap(([sign, names]) => (env[sign] ? names : [])),
  ]);
  return Object.fromEntries(Object.entries(env).filter(([name]) => !named.has(name) && !CALLER_VARIABLES.test(name)));
}

/** The variables that this environment lacks, and that a host which it comes from may have kept from it. */
export function withheldFrom(env: Env): string[] {
  const hosts = HOSTS.filter(({ withholds, sessionMarkers }) => withholds && sessionMarkers?.some((name) => env[name]));
  const names = [...(env.AGENTBRIDGE_WITHHELD?.split(",") ?? []), ...hosts.flatMap(({ withholds = [] }) => withholds)];
  return [...new Set(names)].filter((name) => env[name] === undefined);
}

/** Gives a run more variables, and notes which of them are its alone. One that is undefined is taken out. */
export function withAdded(env: Env, more: Env): Env {
  const added = Object.keys(more).filter((name) => more[name] !== undefined && env[name] === undefined);
  const names = [env[ADDED_VARIABLE] ?? [], added].flat().join();
  return { ...env, ...more, ...(names && { [ADDED_VARIABLE]: names }) };
}

/** What a process may hand on to any project. `isInProject` says which other folders are a project's own. */
export function machineVariables(env: Env, isInProject: (path: string) => boolean = () => false): Env {
  const tools = TOOL_FOLDERS.flatMap((name) => env[name] || []);
  const isForeign = (path: string) =>
    /[/\\]node_modules[/\\](\.bin|.*node-gyp-bin)[/\\]?$/.test(path) ||
    tools.some((folder) => isWithin(path, folder)) ||
    isInProject(path);
  const kept = Object.entries(env).filter(
    ([name, value = ""]) =>
      MACHINE.test(name) && !(isAbsolute(value) && !/^(HOME$|AGENTBRIDGE)/.test(name) && isForeign(value)),
  );
  const PATH = foldersOnPath(env).filter((folder) => isAbsolute(folder) && !isForeign(folder));
  return { ...Object.fromEntries(kept), PATH: PATH.join(delimiter) };
}

export function foldersOnPath(env: Env): string[] {
  return (env.PATH ?? env.Path ?? "").split(delimiter).filter(Boolean);
}

/** The variable that sets PATH to these folders, spelt as `env` spells it. */
export function pathVariable(folders: string[], env: Env): Env {
  return { [env.PATH === undefined && env.Path !== undefined ? "Path" : "PATH"]: folders.join(delimiter) };
}
