import { readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { findProgram } from "../../settings/find-program.ts";
import { programPath } from "../../settings/paths.ts";
import type { Exam } from "./exam.ts";
import { ok, type Result, warning } from "./finding.ts";

/** Our launchers and iproute2's tool are far smaller. */
const MAX_BYTES = 4 * 1024 * 1024;

/** What our two names lead to. The programs are read, never run. */
export function checkPath({ env, paths }: Exam): Result[] {
  const ours = findProgram("agentbridge", env, paths.home);
  const short = findProgram("bridge", env, paths.home);
  return [longName(ours), ...(short ? [shortName(short)] : [])];
}

function longName(found: string | undefined): Result {
  if (!found) {
    return warning(
      "agentbridge is not on PATH, so agents cannot run it from their shell.",
      "Add the folder that it was installed to (by default ~/.local/bin) to PATH in your shell's profile.",
    );
  }
  if (isOurs(found)) return ok(`agentbridge is this installation (${found}).`);
  return warning(
    `agentbridge on PATH is ${found}, which does not seem to be this installation (${programPath()}).`,
    "Remove the one that you do not want, then run `agentbridge setup --repair` with the other.",
  );
}

function shortName(found: string): Result {
  if (isOurs(found)) return ok(`bridge is this installation (${found}).`);
  const what = /iproute2|bridge utility/.test(contentOf(found)) ? "the network tool of iproute2" : "another program";
  return warning(
    `bridge on PATH is ${what} (${found}).`,
    `Type agentbridge instead, as agents are told to, or put our folder before ${dirname(found)} on PATH.`,
  );
}

function isOurs(found: string): boolean {
  const [real, program] = [realpathSync(found), realpathSync(programPath())];
  if (real === program || real === join(dirname(program), "bin", "agentbridge")) return true;
  // Setup's launcher names the program by its full path, and the shims of npm and pnpm by a relative one.
  const content = contentOf(real);
  return content.includes(program) || content.includes(relative(dirname(real), program));
}

function contentOf(path: string): string {
  try {
    return statSync(path).size <= MAX_BYTES ? readFileSync(path, "utf8") : "";
  } catch {
    // A program may be run without being readable.
    return "";
  }
}
