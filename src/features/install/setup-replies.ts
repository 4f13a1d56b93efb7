import type { BridgeError } from "../../base/errors.ts";
import { suggest } from "../../base/suggestion.ts";
import type { Reply } from "../../replies/reply.ts";
import type { FileChange } from "../../setup/apply.ts";
import type { HostReport, Report } from "../../setup/report.ts";
import type { HostStatus, SetupStatus } from "../../setup/status.ts";
import type { Ended } from "../pauses/end-work.ts";

const DRY_RUN = "This was a dry run: nothing was written.";
const NO_RELAYS =
  "  It has no relays yet, as no other agent was found. Add one, then run `agentbridge setup --repair`.";

export function setupReply(report: Report, isRepair = false): Reply {
  const { hosts, dryRun } = report;
  const json = () => reportJson(report);
  if (hosts.length === 0) {
    const line = isRepair ? "There is nothing wired to repair." : "No host to wire was found.";
    return { parts: [line], next: isRepair ? suggest("setup") : suggest("setup", [], { agent: "HOST" }), json };
  }
  const done = dryRun ? "would be wired" : "wired";
  const lines = hosts.flatMap((host) => {
    if (host.error) return `${titleOf(host)}: not wired, as it is too old`;
    const name = host.name === host.host ? "" : ` as ${host.name}`;
    const outcome = outcomeOf(host, done, host.renamed ? done : "already wired");
    return [
      `${titleOf(host)}: ${outcome}${name}${host.detected ? "" : ", though it was not found here"}`,
      ...fileLines(host),
      ...(host.warning ? [`  ${host.warning}`] : []),
      ...(host.relays?.length === 0 ? [NO_RELAYS] : []),
    ];
  });
  if (dryRun) return { parts: [...diffs(report), ...lines, DRY_RUN], json };
  const own = report.files.some(({ action }) => action !== "unchanged") ? ["agentbridge:", ...fileLines(report)] : [];
  const changed = hosts.filter(({ files, renamed }) => renamed || files.some(({ action }) => action !== "unchanged"));
  const afterwards = new Set(changed.flatMap(({ title, afterwards }) => (afterwards ? `${title}: ${afterwards}` : [])));
  const left = afterwards.size > 0 ? ["", "Left for you to do:", ...afterwards] : [];
  const parts = [...diffs(report), ...lines, ...own, ...left];
  return { parts, next: errorsOf(report).length > 0 ? undefined : suggest("doctor"), json };
}

const REMAINS =
  "These stay, as they hold worktrees of runs, snapshots or workflows. Delete those that you do not need, then run `git worktree prune` in their repositories:";

export function uninstallReply(report: Report & { purged: boolean; remains: string[]; ended?: Ended }): Reply {
  const { hosts, dryRun, purged, dataFolder, remains, ended } = report;
  const lines = hosts.flatMap((host) => [
    `${titleOf(host)}: ${outcomeOf(host, dryRun ? "would be removed" : "removed", "removed")}`,
    ...fileLines(host),
  ]);
  const data = purged ? `Deleted ${dataFolder}.` : `Your board, if you have one, stays in ${dataFolder}.`;
  return {
    parts: [
      ...diffs(report),
      ...(hosts.length > 0 ? lines : ["There is nothing of setup's to remove."]),
      ...(hosts.length > 0 && !dryRun ? ["Restart the sessions that are open, as they still call the hooks."] : []),
      ...(ended?.runs.length
        ? [`${dryRun ? "Would end" : "Ended"} ${ended.runs.join(", ")}. No edits are removed.`]
        : []),
      ...(ended?.isPaused && !dryRun ? ["The work that is left is paused, until `agentbridge resume`."] : []),
      dryRun ? DRY_RUN : data,
      ...(remains.length > 0 && !dryRun ? [REMAINS, ...remains.map((folder) => `  ${folder}`)] : []),
    ],
    json: () => reportJson(report),
  };
}

export function setupStatusReply(status: SetupStatus): Reply {
  const shown = status.hosts.filter(({ detected, installs }) => detected || installs.length > 0);
  const absent = status.hosts.filter((host) => !shown.includes(host)).map(({ host }) => host);
  const installs = shown.flatMap(({ installs }) => installs);
  const scripts = installs.length > 0 ? status.scripts : [];
  const isSound = [...installs.flatMap(({ edits }) => edits), ...scripts].every(({ state }) => state === "present");
  const isAllWired = shown.every(({ installs }) => installs.length > 0);
  return {
    parts: [
      ...shown.flatMap(statusLines),
      ...(scripts.length > 0 ? ["agentbridge:", ...scripts.map(({ file, state }) => row("script", state, file))] : []),
      ...(absent.length > 0 ? [`Not found: ${absent.join(", ")}`] : []),
    ],
    next: isSound ? (isAllWired ? undefined : suggest("setup")) : suggest("setup", [], { repair: true }),
    json: () => status,
  };
}

/** Once each, though two hosts may share the file. */
export function errorsOf(report: Report): BridgeError[] {
  return [...new Set([...report.hosts, ...changesOf(report)].flatMap(({ error }) => error ?? []))];
}

function statusLines(host: HostStatus): string[] {
  if (host.installs.length === 0) return [`${host.title}: found, not wired`];
  return host.installs.flatMap(({ project, edits }) => [
    `${titleOf({ ...host, project })}: ${edits.every(({ state }) => state === "present") ? "wired" : "partly wired"}${host.name ? ` as ${host.name}` : ""}${host.detected ? "" : ", but not found"}`,
    ...edits.map(({ purpose, state, file, problem }) => row(purpose, state, problem?.message ?? file)),
  ]);
}

function row(purpose: string, state: string, file: string): string {
  return `  ${purpose.padEnd(13)}${state.padEnd(11)}${file}`;
}

function titleOf({ title, project }: Pick<HostReport, "title" | "project">): string {
  return project ? `${title} in ${project}` : title;
}

function outcomeOf({ files }: HostReport, changed: string, unchanged: string): string {
  const failed = files.filter(({ action }) => action === "failed").length;
  if (failed > 0) return `${failed === files.length ? "not" : "only partly"} ${changed.replace("would be ", "")}`;
  return files.some(({ action }) => action !== "unchanged") ? changed : unchanged;
}

function fileLines({ files }: { files: FileChange[] }): string[] {
  return files.flatMap(({ action, file, saved }) =>
    action === "unchanged" ? [] : `  ${action.padEnd(8)}${file}${saved ? ` (your edited text is in ${saved})` : ""}`,
  );
}

function changesOf({ hosts, files }: Report): FileChange[] {
  return [...hosts.flatMap((host) => host.files), ...files];
}

function diffs(report: Report): string[] {
  const shown = changesOf(report).flatMap(({ file, diff, entries }) => [
    diff ?? [],
    entries ? `${file} is read-only. It needs this, beside anything of your own:\n${entries.trimEnd()}\n` : [],
  ]);
  return [...new Set(shown.flat())];
}

function reportJson(report: Report): unknown {
  const errorJson = (error?: BridgeError) => error && { code: error.code, message: error.message, next: error.next };
  const filesJson = (files: FileChange[]) => files.map((change) => ({ ...change, error: errorJson(change.error) }));
  return {
    ...report,
    hosts: report.hosts.map((host) => ({ ...host, files: filesJson(host.files), error: errorJson(host.error) })),
    files: filesJson(report.files),
    error: errorJson(errorsOf(report)[0]),
  };
}
