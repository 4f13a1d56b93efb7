import { badInput } from "../../base/input.ts";
import type { Level } from "../../board/model/task.ts";
import { locate } from "../../context/locate.ts";
import { loadConfig } from "../../settings/config.ts";
import { type Env, isWithin, pathsOf } from "../../settings/paths.ts";
import { savePauses } from "../../settings/pauses.ts";
import { checkHosts } from "../../setup/detect.ts";
import { folderToPurge, purge } from "../../setup/purge.ts";
import type { Report } from "../../setup/report.ts";
import { realPath } from "../../setup/settings-file.ts";
import { type SetupRequest, setup } from "../../setup/setup.ts";
import { type SetupStatus, setupStatus } from "../../setup/status.ts";
import { commandToSetCheck } from "../../setup/suggest-check.ts";
import { type UninstallRequest, uninstall } from "../../setup/uninstall.ts";
import { askVersions } from "../../setup/versions.ts";
import type { Ended } from "../pauses/end-work.ts";
import { remainingCopies } from "./remains.ts";

export async function wireHosts(request: SetupRequest, env: Env, cwd: string): Promise<Report> {
  const [agents] = await Promise.allSettled([askableAgents(env)]);
  // An upgrade comes this way, and a push must not go on publishing the snapshots from before it.
  if (!request.dryRun) await (await import("../../worktree/snapshots/tidy.ts")).tidyRepositories(env);
  return setup(request, env, agents, projectFolder(env, cwd));
}

async function askableAgents(env: Env): Promise<string[]> {
  const paths = pathsOf(env);
  const all = await (await import("../team/providers.ts")).providers({ config: await loadConfig(paths), paths, env });
  return all.filter(({ isInstalled }) => isInstalled).map(({ name }) => name);
}

export async function wiringStatus(env: Env, cwd: string, agent?: string[]): Promise<SetupStatus> {
  const named = agent && checkHosts(agent).map(({ name }) => name);
  const status = setupStatus(env, projectFolder(env, cwd), await askVersions({ env, paths: pathsOf(env) }, named));
  return { ...status, hosts: status.hosts.filter(({ host }) => named?.includes(host) ?? true) };
}

/** Settings that cannot be read are reported by whatever needs them. */
export async function checkToSuggest(env: Env, cwd: string): Promise<string | undefined> {
  const paths = pathsOf(env);
  return loadConfig(paths).then(
    (config) => commandToSetCheck(locate(cwd).repository?.workTree, { config, paths, env }),
    () => undefined,
  );
}

export async function currentCeiling(env: Env): Promise<Level> {
  return (await loadConfig(pathsOf(env))).ceiling;
}

/** `announce` gets the data folder before anything is removed. */
export async function unwireHosts(
  request: UninstallRequest & { purgeData?: boolean },
  env: Env,
  cwd: string,
  announce: (folder: string) => Promise<unknown>,
): Promise<Report & { purged: boolean; remains: string[]; ended?: Ended }> {
  if (request.purgeData && request.agent) {
    throw badInput("--purge-data deletes the board of every host.", "Leave out either --agent or --purge-data.");
  }
  const folder = request.purgeData ? folderToPurge(env) : undefined;
  if (folder) await announce(folder);
  // A run needs nothing of what setup wrote for its host, so it ends only with the whole.
  const work = request.agent
    ? undefined
    : await (await import("../pauses/end-work.ts")).endWork(env, cwd, request.dryRun);
  const report = await uninstall(request, env, projectFolder(env, cwd));
  if (folder && !request.dryRun) {
    purge(folder);
    savePauses(new Map(), pathsOf(env));
  }
  const ended = work?.isPaused ? { ...work, isPaused: !folder } : undefined;
  return { ...report, purged: folder !== undefined, remains: request.agent ? [] : remainingCopies(env), ended };
}

/** In the home folder, a project's settings would be the user's own. */
export function projectFolder(env: Env, cwd: string): string | undefined {
  const { folder, repository } = locate(cwd);
  const home = realPath(pathsOf(env).home);
  return [repository?.workTree ?? folder, folder].find((candidate) => !isWithin(home, candidate));
}
