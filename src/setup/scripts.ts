import { lstatSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Moment } from "../hosts/common/host.ts";
import type { SetupInput } from "../hosts/common/wiring.ts";
import { HAS_SH } from "../platform/facts.ts";
import { type Paths, packageFile, programPath } from "../settings/paths.ts";
import { readText } from "./settings-file.ts";

interface Script {
  file: string;
  text: string;
}

export type State = "present" | "missing" | "outdated" | "unreadable";

export const SCRIPT_HEADER = "#!/bin/sh\n# Written by agentbridge setup.";

function scriptPath({ trusted }: Paths, name: "agentbridge" | "hook"): string {
  return join(trusted, "bin", name);
}

/** Hosts' settings name only these, so an upgrade changes no hook line, and Codex does not ask for trust again. */
export function scriptsOf(paths: Paths): Script[] {
  if (!HAS_SH) return [];
  const start = [
    `${SCRIPT_HEADER} Changes are lost when it runs again.`,
    `[ -n "$AGENTBRIDGE_HOME" ] || export AGENTBRIDGE_HOME=${quote(paths.data)}`,
    `[ -n "$AGENTBRIDGE_CONFIG" ] || export AGENTBRIDGE_CONFIG=${quote(paths.config)}`,
  ];
  const variables = {
    agentbridge: { node: process.execPath, program: programPath() },
    hook: { agentbridge_program: scriptPath(paths, "agentbridge"), gate: packageFile("hooks/gate.sh") },
  };
  return (["agentbridge", "hook"] as const).map((name) => {
    const places = Object.entries(variables[name]).map(([variable, path]) => `${variable}=${quote(path)}`);
    // The body is copied in, as the script has to work when the package has gone.
    const body = readFileSync(packageFile(`templates/scripts/${name}.sh`), "utf8").replaceAll("\r\n", "\n");
    return { file: scriptPath(paths, name), text: [...start, ...places, body].join("\n") };
  });
}

export function stateOfScript({ file, text }: Script): State {
  try {
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (!stats) return "missing";
    return readText(file) === text && stats.mode & 0o100 ? "present" : "outdated";
  } catch {
    return "unreadable";
  }
}

export function hookOf(paths: Paths, host: string, moment: Moment): ReturnType<SetupInput["hook"]> {
  const [command, ...first] = !HAS_SH ? [...windowsProgram(), "hook"] : [scriptPath(paths, "hook")];
  const args = [...first, host, moment];
  // PowerShell takes a line that starts with a quote for a string, and other shells have no `&` to say otherwise.
  const line = [command, ...args]
    .map(quote)
    .join(" ")
    .replace(/^"((?:\w:)?\/)/, '$1"');
  return { line, command, args };
}

export function serverOf(paths: Paths, args: string[]): SetupInput["server"] {
  const [command, ...first] = !HAS_SH ? windowsProgram() : [scriptPath(paths, "agentbridge")];
  return { command, args: [...first, ...args] };
}

/** Each way in which a host's settings may spell the path of something that only setup would name. */
export function namesOfScripts(paths: Paths): string[] {
  if (!HAS_SH) return [windowsProgram()[1]];
  const files = [scriptPath(paths, "hook"), scriptPath(paths, "agentbridge")];
  return files.flatMap((file) => [file, quote(file), JSON.stringify(file)]);
}

/** Forward slashes work in cmd.exe, PowerShell and Git Bash alike. */
function windowsProgram(): [string, string] {
  // fnm gives each terminal a link of its own to Node. Other version managers' links outlast what they lead to.
  const node = process.execPath.includes("fnm_multishells") ? realpathSync(process.execPath) : process.execPath;
  return [node.replaceAll("\\", "/"), programPath().replaceAll("\\", "/")];
}

function quote(word: string): string {
  if (/^[\w./:@+-]+$/.test(word)) return word;
  return !HAS_SH ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}
