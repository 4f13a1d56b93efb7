import { messageOf } from "../base/errors.ts";
import { oneLine, shorten } from "../base/text.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { isQuotaWindow, type QuotaWindow } from "../board/model/meters.ts";
import type { AgentEvent } from "../hosts/launch/launcher.ts";
import { Redactor } from "../secrets/redactor.ts";
import { uniqueId } from "../system/files.ts";
import { launchOnce } from "./launch-once.ts";
import { record, type Supervisor } from "./monitor.ts";
import { ScratchFiles } from "./process/scratch-files.ts";
import { baseRequest } from "./rights/environment.ts";
import { absenceOf, type Runner } from "./rights/runner.ts";

const TIMEOUT_SECONDS = 20;

/** Asks a host that can be asked, and stores what it says. Returns why that has failed, if it has. */
export async function refreshQuota(
  runner: Runner,
  supervisor: Supervisor,
  store = (reading: BoardEvent) => record(supervisor, () => [reading]),
): Promise<string | undefined> {
  const { agent, account, launcher } = runner;
  if (!launcher.quota?.read) return undefined;
  const windows = absenceOf(runner)?.reason ?? (await ask(runner, launcher.quota.read, supervisor).catch(messageOf));
  if (typeof windows === "string") return shorten(oneLine(windows), 300).replace(/\.$/, "");
  const { source } = launcher.quota;
  await store({ type: "quota.read", agent, account, source, windows, isWhole: true });
  return undefined;
}

/** It is no run: it has no task, leaves no files, and starts in a folder that holds no project's settings. */
async function ask(
  runner: Runner,
  launch: Runner["launcher"]["launch"],
  supervisor: Supervisor,
): Promise<QuotaWindow[] | string> {
  const runId = `quota-${uniqueId()}`;
  const scratch = new ScratchFiles(supervisor.paths, runId);
  const folder = scratch.folder();
  const level = "read-only";
  const shape = { level, model: runner.settings.model, endpoint: runner.endpoint } as const;
  const launcher = { ...runner.launcher, launch };
  const permit = { ...runner, launcher, folder, level, shape, timeoutSeconds: TIMEOUT_SECONDS } as const;
  const windows: QuotaWindow[] = [];
  const files = {
    ...{ redactor: new Redactor(), report() {}, logStream: () => () => {}, endLaunch: () => scratch.remove() },
    scratchFile: (name: string, content: Buffer | string) => scratch.write(name, content),
  };
  const onEvent = (event: AgentEvent) =>
    void (event.type === "quota" && windows.push(...event.windows.filter(isQuotaWindow)));
  const request = { ...baseRequest(permit, { runId }, supervisor), servers: {}, prompt: "" };
  const watch = { files, onEvent, onStart() {}, signal: supervisor.signal, timeoutSeconds: TIMEOUT_SECONDS };
  const { account, ending } = await launchOnce(permit, request, watch);
  if (windows.length > 0) return windows;
  return account.verdict && "message" in account.verdict
    ? files.redactor.without(account.verdict.message)
    : `it ${ending} without a reading`;
}
