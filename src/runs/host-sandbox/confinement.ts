// What a run at `edit` needs from us for its host's own sandbox.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Run } from "../../board/model/run.ts";
import type { Task } from "../../board/model/task.ts";
import type { Confinement, Launcher, LaunchRequest } from "../../hosts/launch/launcher.ts";
import type { Settings } from "../../settings/config.ts";
import { isWithin, realTarget } from "../../settings/paths.ts";
import { stateFolder, worktreesIn } from "../../settings/state-folder.ts";
import { confinedWords } from "../confine/run-confined.ts";
import { findSandbox, missingFor } from "../confine/sandbox.ts";
import { checkoutAround } from "../rights/ownership.ts";
import type { WithBoard } from "../worktree/ledger.ts";
import { checksOf } from "../worktree/settings.ts";
import type { Workplace } from "../worktree/workplace.ts";
import { amidPlaceholders } from "./amid-placeholders.ts";

interface Work {
  run: Run;
  task: Task | undefined;
  place?: Workplace;
  supervisor: WithBoard;
}

/** The same launcher, which first works out `request.confinement`. */
export function withConfinement(launcher: Launcher, { run, task, place, supervisor }: Work): Launcher {
  const launch: Launcher["launch"] = async (request, context) => {
    const launchWith = (found: Omit<Confinement, "locked">, within = context) =>
      launcher.launch({ ...request, confinement: { ...found, locked: lockedPaths(request, supervisor) } }, within);
    const { sandboxPrograms, confinesChecks } = launcher;
    if (!sandboxPrograms && !confinesChecks) return launchWith({ isAvailable: true });
    const sandbox = await findSandbox(supervisor);
    if (typeof sandbox === "string") return launchWith({ isAvailable: false });
    const root = checkoutAround(request.cwd, supervisor.paths);
    const isSound = sandboxPrograms && !launcher.sandboxFault?.(request.version);
    if (isSound && missingFor(sandboxPrograms, request.env, supervisor.paths).length === 0)
      return amidPlaceholders(root, request, context, (within) => launchWith({ isAvailable: true }, within));

    const worktree = root ?? request.cwd;
    const wordsFor = (command: string) => {
      const temporary = dirname(context.file("temporary/.keep", ""));
      const cell = { worktree, temporary, checkout: place?.worktree ? run.workTree : worktree, env: request.env };
      return confinedWords(command, cell, sandbox, supervisor);
    };
    const commands = task ? checksOf(task, run.workTree, supervisor) : [];
    const checks = new Map(commands.map((command) => [command.trim(), () => wordsFor(command)]));
    return launchWith({ isAvailable: false, checks });
  };
  return { ...launcher, launch };
}

/** The settings and the ledgers. The board or the worktrees may lie among them, and have to stay writable. */
function lockedPaths({ cwd }: LaunchRequest, settings: Settings): string[] {
  const state = stateFolder(settings);
  const open = [cwd, settings.paths.data, worktreesIn(state)].map(realTarget);
  const around = (path: string): string[] => {
    if (open.includes(path) || !existsSync(path)) return [];
    if (!open.some((inner) => isWithin(inner, path))) return [path];
    return readdirSync(path).flatMap((name) => around(join(path, name)));
  };
  return [...new Set([settings.paths.trusted, state].map(realTarget).flatMap(around))];
}
