import { existsSync, mkdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { PROGRAM, rivalFor } from "./places.js";
import { IS_WINDOWS, node } from "./run.js";

const SHARE = process.env.XDG_DATA_HOME || join(homedir(), ".local", "share");
const ZSH_FOLDER = join(SHARE, "zsh", "site-functions");
/** In every one of our scripts, and so not in another program's file of the same name. */
const MARK = "# Completion of agentbridge";

/** Bash (with bash-completion) and fish look here by themselves. Zsh has no such folder for one user. */
const FILES = ["agentbridge", "bridge"].flatMap((name) => [
  { name, shell: "bash", path: join(SHARE, "bash-completion", "completions", name) },
  { name, shell: "fish", path: join(SHARE, "fish", "vendor_completions.d", `${name}.fish`) },
  { name, shell: "zsh", path: join(ZSH_FOLDER, `_${name}`) },
]);

/** Returns what the user still has to do. */
export function addCompletion() {
  if (IS_WINDOWS) return [];
  removeCompletion();
  for (const { name, shell, path } of FILES) {
    if (existsSync(path) || (name === "bridge" && rivalFor(name))) continue;
    const script = node([PROGRAM, "completion", shell], { failure: "Shell completion could not be installed." });
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      shell === "zsh" && name === "bridge" ? `#compdef bridge\n${MARK}\n_agentbridge "$@"\n` : script,
    );
  }
  if (!process.env.SHELL?.endsWith("zsh")) return [];
  return [`For completion in zsh, put this in ~/.zshrc, before compinit:\n  fpath+=("${ZSH_FOLDER}")`];
}

export function removeCompletion() {
  for (const { path } of FILES) if (existsSync(path) && readFileSync(path, "utf8").includes(MARK)) remove(path);
}

/** Installing may have made the file's folder and the shell's above it, so those go too if they are empty. */
function remove(path) {
  rmSync(path);
  try {
    rmdirSync(dirname(path));
    rmdirSync(dirname(dirname(path)));
  } catch {
    // It holds other files, is a link, or is not ours to remove.
  }
}
