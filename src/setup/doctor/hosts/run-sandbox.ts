import { sandboxFault, sandboxPrograms } from "../../../hosts/claude/sandbox.ts";
import { fileWithRules } from "../../../hosts/codex/files.ts";
import { findSandbox, missingFor } from "../../../runs/confine/sandbox.ts";
import { cautiousConfig } from "../../../settings/config.ts";
import type { Exam } from "../exam.ts";
import { ok, type Result, skipped, warning } from "../finding.ts";

const UNSANDBOXED = "A run at the edit level has to ask you for most commands";

/** Whether a run of Claude Code gets its sandbox. */
export async function checkClaudesRuns({ env, paths, isSandboxed }: Exam, version?: string): Promise<Result> {
  if (isSandboxed) return skipped("Run doctor outside the sandbox to check this.");
  const fault = sandboxFault(version);
  if (fault) return warning(`${UNSANDBOXED}: ${fault}.`, "Upgrade it, or work as another user.");
  const missing = missingFor(sandboxPrograms, env, paths).map((name) => (name === "bwrap" ? "bubblewrap" : name));
  if (missing.length > 0) {
    const fix = `Use your package manager, as in \`sudo apt install ${missing.join(" ")}\`.`;
    return warning(`${UNSANDBOXED}, as its sandbox needs ${missing.join(" and ")}.`, fix);
  }
  // The trial needs none of the settings, which may not parse.
  const sandbox = await findSandbox({ env, paths, config: cautiousConfig("", paths) });
  if (typeof sandbox !== "string") return ok("A run at the edit level runs commands in its sandbox, unasked.");
  return warning(`${UNSANDBOXED}, as ${sandbox}.`, "Put that right, or list your usual commands in allowedCommands.");
}

/** Says so if the person's rules change what a run of Codex can do. */
export function checkCodexsRuns({ env, paths, project }: Exam): Result[] {
  const rules = fileWithRules({ env, cwd: project ?? paths.home });
  if (!rules) return [];
  const effects = "runs outside the sandbox at the edit level. A run that only reads ignores it, and hears no guidance";
  return [ok(`A command that ${rules} allows ${effects}.`)];
}
