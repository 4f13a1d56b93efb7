import { existsSync } from "node:fs";
import { SYSTEM } from "./facts.ts";

let hasTools: boolean | undefined;

/** Every Mac has a /usr/bin/git. Without Apple's developer tools, all that it does is to offer them in a dialog. */
export function isGitStub(folder: string): boolean {
  if (SYSTEM !== "darwin" || folder !== "/usr/bin") return false;
  hasTools ??=
    ["/Library/Developer/CommandLineTools", "/Applications/Xcode.app/Contents/Developer"].some(hasGit) ||
    hasGit(chosenTools());
  return !hasTools;
}

function hasGit(tools: string | undefined): boolean {
  return Boolean(tools) && existsSync(`${tools}/usr/bin/git`);
}

function chosenTools(): string | undefined {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  return spawnSync("/usr/bin/xcode-select", ["-p"], { encoding: "utf8" }).stdout?.trim();
}
