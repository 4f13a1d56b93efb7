import { existsSync } from "node:fs";
import { quoted } from "../../base/text.ts";
import { wordsOf } from "../../runs/confine/command-words.ts";
import { findSandbox } from "../../runs/confine/sandbox.ts";
import type { Config } from "../../settings/config.ts";
import { expandHome } from "../../settings/paths.ts";
import { projectConfig, projectKey } from "../../settings/project-config.ts";
import { findGit } from "../../worktree/git.ts";
import { isRealCheckout } from "../../worktree/head.ts";
import { checkoutAt } from "../../worktree/layout.ts";
import { versionProblem } from "../../worktree/trees/store.ts";
import { commandToSetCheck } from "../suggest-check.ts";
import { runChild } from "./child.ts";
import type { Exam } from "./exam.ts";
import { ok, type Result, skipped, warning } from "./finding.ts";

/** What worktrees and checks need, in the checkout that doctor is run in. */
export async function checkLanding(config: Config, exam: Exam): Promise<Result[]> {
  const { project, paths, env, signal } = exam;
  const settings = { config, paths, env };
  const root = project && isRealCheckout(project) ? checkoutAt(project)?.root : undefined;
  const own = root && projectKey(root, settings);
  const gone = Object.keys(config.projects)
    .filter((key) => key !== own && !existsSync(expandHome(key, paths.home)))
    .map((key) =>
      warning(`config.json has settings for ${quoted(key, 300)}, which is gone.`, "Correct that path, or take it out."),
    );
  if (!project || !root) return gone;

  const program = findGit(project, env);
  const version =
    program && (await runChild({ program, args: ["version"], cwd: "/", env }, { signal, seconds: 10 })).stdout;
  const problem = version ? versionProblem(version) : "git is not on PATH, so tasks can get no worktree.";
  if (problem) return [warning(problem, "Install a newer git, or run `agentbridge project set --in-place`."), ...gone];

  const { check, setup } = projectConfig(root, settings);
  for (const command of [check ?? [], setup ?? []].flat()) wordsOf(command);
  const suggested = commandToSetCheck(project, settings);
  const unchecked = "This project has no check, so its tasks land unchecked.";
  const ofCheck = check
    ? ok(`Changes must pass ${quoted(check, 300)}.`)
    : suggested
      ? warning(unchecked, `Run \`${suggested}\`.`)
      : skipped(unchecked);
  const sandbox = exam.isSandboxed ? undefined : await findSandbox(settings);
  if (typeof sandbox !== "string") return [ofCheck, ...(sandbox ? [ok("Checks run in a sandbox.")] : []), ...gone];
  const bare = `Checks have no sandbox, as ${sandbox}. Your own run with your rights, and an agent's do not run.`;
  return [ofCheck, warning(bare, "Put that right, then run `agentbridge doctor` again."), ...gone];
}
