import type { Env } from "../hosts/common/host.ts";
import { pathsOf } from "../settings/paths.ts";
import { applyEntries } from "./apply.ts";
import { checkHosts } from "./detect.ts";
import { removeScripts, saveWiredHosts, takeTurn, wiredHostsOf } from "./own-files.ts";
import { loadReceipts } from "./recover.ts";
import { hostReport, type Report } from "./report.ts";

export interface UninstallRequest {
  /** Without it, every host. */
  agent?: string[];
  dryRun?: boolean;
}

/** Takes away what setup added, at every scope. A file that fails keeps its receipts, for the next try. */
export async function uninstall(
  { agent, dryRun = false }: UninstallRequest,
  env: Env,
  project?: string,
): Promise<Report> {
  const paths = pathsOf(env);
  const named = agent && checkHosts(agent).map(({ name }) => name);
  const work = () => {
    const receipts = loadReceipts({ paths, env }, project);
    const installs = receipts.installs.filter(({ host }) => named?.includes(host) ?? true);
    const ids = installs.map(({ id }) => id);
    const changes = applyEntries(receipts, ids, [], dryRun);
    const failed = changes.flatMap(({ error, owners }) => (error ? owners : []));
    receipts.installs = receipts.installs.filter(({ id }) => !ids.includes(id) || failed.includes(id));
    const isLast = receipts.installs.length === 0 && (!named || installs.length > 0);
    const files = isLast ? removeScripts(paths, receipts, dryRun) : [];
    if (!dryRun) saveWiredHosts(wiredHostsOf(paths), receipts, paths);
    const hosts = installs.map((install) => hostReport(install, changes));
    return { receipts, report: { dryRun, hosts, files, dataFolder: paths.data } };
  };
  return (dryRun ? work() : await takeTurn(paths, work)).report;
}
