import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { Failure, IS_WINDOWS } from "./run.js";

/** On Windows this is npm's own default, which Node's installer has put on PATH. */
export const PREFIX = IS_WINDOWS ? join(homedir(), "AppData", "Roaming", "npm") : join(homedir(), ".local");
export const BIN = IS_WINDOWS ? PREFIX : join(PREFIX, "bin");
export const PROGRAM = join(PREFIX, IS_WINDOWS ? "" : "lib", "node_modules", "agentbridge", "dist", "agentbridge.cjs");

const NAMES = ["agentbridge", "bridge"];
const FOLDERS_ON_PATH = (process.env.PATH ?? "").split(delimiter).filter(Boolean);

/** npm would refuse too, but only after the build, and with the advice to overwrite the file. */
export function refuseTakenNames() {
  for (const path of IS_WINDOWS ? [] : NAMES.map((name) => join(BIN, name))) {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats || (stats.isSymbolicLink() && readlinkSync(path).includes("node_modules/agentbridge/"))) continue;
    throw new Failure(`${path} belongs to another program. Rename or remove it, then run this again.`);
  }
}

/** The program that typing `name` runs, if that is not ours. */
export function rivalFor(name) {
  const file = IS_WINDOWS ? `${name}.cmd` : name;
  const first = FOLDERS_ON_PATH.map((folder) => join(folder, file)).find(existsSync);
  return first && !isSame(first, join(BIN, file)) ? first : undefined;
}

export function pathAdvice() {
  const [otherCopy, otherBridge] = NAMES.map(rivalFor);
  return [
    !FOLDERS_ON_PATH.some((folder) => isSame(folder, BIN)) && `${BIN} is not on your PATH. ${howToAddToPath()}`,
    otherCopy &&
      `Warning: \`agentbridge\` runs ${otherCopy}, not this install. Remove that, or put ${BIN} first on PATH.`,
    otherBridge &&
      `Warning: \`bridge\` runs ${otherBridge}, which is ${/sbin/.test(realpathSync(otherBridge)) ? "the network tool" : "another program"}. Type \`agentbridge\` instead.`,
  ].filter(Boolean);
}

function howToAddToPath() {
  if (IS_WINDOWS) return 'Add it to Path under "Edit environment variables for your account", and open a new terminal.';
  if (process.env.SHELL?.endsWith("fish")) return "Run:\n  fish_add_path ~/.local/bin";
  const profile = process.env.SHELL?.endsWith("zsh")
    ? "~/.zprofile"
    : "~/.profile (or ~/.bash_profile, if you have one)";
  return `Run this now, and add it to ${profile}:\n  export PATH="$HOME/.local/bin:$PATH"`;
}

function isSame(one, other) {
  return existsSync(one) && existsSync(other) && realpathSync.native(one) === realpathSync.native(other);
}
