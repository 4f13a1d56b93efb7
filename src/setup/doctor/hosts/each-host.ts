import { existsSync } from "node:fs";
import type { WirableHost } from "../../../hosts/wirings.ts";
import { WIRABLE_HOSTS } from "../../../hosts/wirings.ts";
import { findProgram } from "../../../settings/find-program.ts";
import { readWiredHosts } from "../../../settings/wired-hosts.ts";
import { entriesOf, installOf } from "../../setup-input.ts";
import { type HostStatus, type InstallStatus, setupStatus } from "../../status.ts";
import { askVersions, type Installed } from "../../versions.ts";
import { type Exam, type HostKnowledge, type Subject, tryOut } from "../exam.ts";
import { type Check, type Finding, failureOf, type Results, runChecks } from "../finding.ts";
import { checkFired, checkHookLine } from "../hooks.ts";
import { checkLive, checkLogin } from "../model.ts";
import { checkServer } from "../server.ts";
import { checkProgram, checkScripts, checkWiring } from "../wiring.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { checkVersions } from "./version.ts";

const KNOWLEDGE: Record<string, HostKnowledge> = { claude, codex };

/** Every host that is installed or wired. */
export async function checkHosts(exam: Exam): Promise<Finding[]> {
  try {
    const versions = exam.isSandboxed ? {} : await askVersions(exam);
    const status = setupStatus(exam.env, exam.project, versions);
    const wired = readWiredHosts(exam.paths);
    // Hosts with the same toolsets run the very same command.
    const servers = new Map<string, Promise<Results>>();
    const server = (toolsets: string) => {
      const results = servers.get(toolsets) ?? tryOut(exam, (scratch) => checkServer(toolsets, scratch, exam));
      servers.set(toolsets, results);
      return results;
    };
    const ofHosts = WIRABLE_HOSTS.flatMap((host) => {
      const found = status.hosts.find((one) => one.host === host.name);
      if (!found || (!found.detected && found.installs.length === 0)) return [];
      const known = { recorded: wired[host.name]?.program, installed: versions[host.name], server };
      return runChecks(checksOf(host, found, known, exam), host.name);
    });
    return (await Promise.all([runChecks({ setup: () => checkScripts(status) }), ...ofHosts])).flat();
  } catch (error) {
    return [{ check: "setup", ...failureOf(error) }];
  }
}

interface Known {
  recorded?: string;
  installed?: Installed[];
  server(toolsets: string): Promise<Results>;
}

function checksOf(host: WirableHost, status: HostStatus, known: Known, exam: Exam): Record<string, Check> {
  const { recorded, server } = known;
  const { wiring } = host;
  const install = installInForce(host, status, exam);
  const has = (purpose: string) => {
    const edits = install?.edits.filter((edit) => edit.purpose === purpose) ?? [];
    return edits.length > 0 && edits.every(({ state }) => state === "present");
  };
  const program = status.program ?? (recorded && findProgram(recorded, exam.env, exam.paths.home));
  const own = KNOWLEDGE[host.name];
  const hasPlugin = own?.hasPlugin(exam) ?? false;
  const hasHooks = hasPlugin || has("hooks");
  const subject: Subject = {
    version: known.installed?.find((one) => one.program === program)?.version,
    host,
    wiring,
    program,
    project: install?.project,
    hasHooks,
    isSetUp: install !== undefined,
  };
  return {
    program: () => checkProgram(status, recorded, exam),
    version: () => checkVersions(host, known.installed),
    wiring: () => checkWiring(status, hasPlugin),
    ...(has("hooks") && { hook: () => tryOut(exam, (scratch) => checkHookLine(subject, scratch, exam)) }),
    ...(install && has("mcp") && { mcp: () => server(install.toolsets.join()) }),
    ...(hasHooks && { fired: () => checkFired(subject, exam) }),
    ...(program && { login: () => tryOut(exam, (scratch) => checkLogin(subject, scratch, exam)) }),
    ...own?.checks(subject, exam),
    ...(exam.isLive && { live: () => tryOut(exam, (scratch) => checkLive(subject, scratch, exam)) }),
  };
}

/** The one that a host started from here would load. Another account's, under another variable, is never that. */
function installInForce(host: WirableHost, { installs }: HostStatus, exam: Exam): InstallStatus | undefined {
  const usable = installs.filter(({ project, edits }) => {
    const files = entriesOf(installOf(host, exam, project), exam).map(({ file }) => file);
    return (!project || existsSync(project)) && edits.every(({ file }) => files.includes(file));
  });
  return usable.find(({ project }) => project === exam.project) ?? usable.find(({ project }) => !project) ?? usable[0];
}
