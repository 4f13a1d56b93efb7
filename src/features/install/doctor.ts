import { setMaxListeners } from "node:events";
import { marksSandbox } from "../../hosts/registry.ts";
import { loadConfig } from "../../settings/config.ts";
import { type Env, pathsOf } from "../../settings/paths.ts";
import { checkDeliveries, checkJournal, readBoard } from "../../setup/doctor/board.ts";
import type { Exam } from "../../setup/doctor/exam.ts";
import { checkFaults } from "../../setup/doctor/faults.ts";
import { type Finding, runChecks, skipped } from "../../setup/doctor/finding.ts";
import { checkFolder } from "../../setup/doctor/folder.ts";
import { checkHosts } from "../../setup/doctor/hosts/each-host.ts";
import { checkLanding } from "../../setup/doctor/landing.ts";
import { checkNotifications } from "../../setup/doctor/notifications.ts";
import { checkPath } from "../../setup/doctor/path.ts";
import { checkConfig, checkNode } from "../../setup/doctor/settings.ts";
import { checkTeam } from "../../setup/doctor/team.ts";
import { projectFolder } from "./setup.ts";

export interface DoctorRequest {
  strict?: boolean;
  live?: boolean;
}

export interface Diagnosis {
  ok: boolean;
  findings: Finding[];
}

/** Takes no `Bridge`: it has to work when the settings or the board do not, and is no caller of the board. */
export async function doctor(
  { strict, live }: DoctorRequest,
  env: Env,
  cwd: string,
  signal: AbortSignal,
): Promise<Diagnosis> {
  const paths = pathsOf(env);
  const isSandboxed = marksSandbox(env);
  const exam: Exam = { paths, env, project: projectFolder(env, cwd), isLive: Boolean(live), isSandboxed, signal };
  // Every program that a check starts listens to it.
  setMaxListeners(0, signal);

  const [config, board] = [loadConfig(paths), readBoard(paths.data)];
  const ofMachine = runChecks({
    node: checkNode,
    config: async () => checkConfig(await config, exam),
    store: () => checkFolder(exam),
    journal: async () => checkJournal(await board),
    faults: () => checkFaults(paths.data),
    team: () => checkTeam(exam),
    deliveries: () => board.then(checkDeliveries, () => skipped("The board cannot be read.")),
    notifications: () =>
      config.then(
        (settings) => checkNotifications(settings, exam),
        () => skipped("None is raised until config.json can be read."),
      ),
    landing: () =>
      config.then(
        (settings) => checkLanding(settings, exam),
        () => [],
      ),
    path: () => checkPath(exam),
  });
  const findings = (await Promise.all([ofMachine, checkHosts(exam)])).flat();
  return { ok: !findings.some(({ status }) => status === "failure" || (strict && status === "warning")), findings };
}
