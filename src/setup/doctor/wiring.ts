import { findProgram } from "../../settings/find-program.ts";
import type { EditStatus, HostStatus, SetupStatus } from "../status.ts";
import type { Exam } from "./exam.ts";
import { failure, fixFor, ok, REPAIR, type Result, warning } from "./finding.ts";

const NOUNS: Record<EditStatus["purpose"], string> = {
  hooks: "hooks",
  mcp: "MCP server",
  allow: "allow-rules",
  sandbox: "sandbox grant",
  instructions: "instructions",
  skill: "skill",
  relay: "relay",
};

/** What hosts' settings name, and so what every hook and MCP server starts with. */
export function checkScripts({ hosts, scripts }: SetupStatus): Result[] {
  if (hosts.every(({ installs }) => installs.length === 0)) {
    if (hosts.some(({ detected }) => detected)) return [];
    return [warning("No host was found.", "Install a coding agent or put it on PATH, then run `agentbridge setup`.")];
  }
  return scripts.flatMap(({ file, state }) => {
    if (state === "present") return [];
    if (state !== "outdated") return failure(`${file} is ${state}, and hosts run it.`, REPAIR);
    return warning(`${file} was edited, or names another Node, installation or board than this command uses.`, REPAIR);
  });
}

export function checkWiring({ host, title, installs }: HostStatus, hasPlugin: boolean): Result[] {
  if (hasPlugin) {
    if (installs.length === 0) return [ok("Through the plugin.")];
    const fix = `Remove the plugin, or run \`agentbridge uninstall --agent ${host}\`.`;
    return [warning(`${title} has both the plugin and setup's entries, so each hook runs twice.`, fix)];
  }
  if (installs.length === 0) {
    return [
      warning(`${title} is installed, but setup has not wired it.`, `Run \`agentbridge setup --agent ${host}\`.`),
    ];
  }
  const edits = installs.flatMap(({ edits }) => edits);
  // A file that does not parse is one problem, however many of our entries it holds.
  const problems = new Map(edits.flatMap(problemWith).map((result) => [result.message, result]));
  if (problems.size > 0) return [...problems.values()];
  return [ok(`Up to date: ${[...new Set(edits.map(({ purpose }) => NOUNS[purpose]))].join(", ")}.`)];
}

function problemWith({ purpose, file, state, problem }: EditStatus): Result[] {
  if (state === "present") return [];
  if (problem) return [failure(problem.message, problem.next)];
  const fix = fixFor(file);
  if (state === "outdated") return [warning(`Out of date or edited: our ${NOUNS[purpose]} in ${file}.`, fix)];
  const isVital = purpose === "hooks" || purpose === "mcp";
  return [(isVital ? failure : warning)(`Missing: our ${NOUNS[purpose]} in ${file}.`, fix)];
}

/** `recorded` is where setup found the program. A courier with no useful PATH depends on that. */
export function checkProgram(status: HostStatus, recorded: string | undefined, { env, paths }: Exam): Result[] {
  const { host, title, program, detected } = status;
  if (recorded && findProgram(recorded, env, paths.home)) return [ok(recorded)];
  if (recorded && program) return [warning(`${title} has moved from ${recorded} to ${program}.`, REPAIR)];
  const fix = `Install it and run \`agentbridge setup --repair\`, or run \`agentbridge uninstall --agent ${host}\`.`;
  if (recorded) return [failure(`${recorded} is gone.`, fix)];
  if (!detected) return [warning(`${title} is wired, but was not found.`, fix)];
  return program ? [ok(program)] : [];
}
