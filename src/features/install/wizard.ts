import { intro, isCancel, multiselect, outro, select } from "@clack/prompts";
import { BridgeError } from "../../base/errors.ts";
import type { Level } from "../../board/model/task.ts";
import type { SetupRequest } from "../../setup/setup.ts";
import type { HostStatus } from "../../setup/status.ts";

const CEILINGS: Record<Level, string> = {
  "read-only": "read the project and report",
  plan: "the same, for planning",
  edit: "also change the project's files",
  full: "run any command, with no sandbox",
};

/** Asks which hosts to wire, and the wake ceiling. */
export async function runWizard(hosts: HostStatus[], ceiling: Level, isOneHost: boolean): Promise<SetupRequest> {
  intro("agentbridge setup");
  const found = hosts.filter(({ detected }) => detected);
  const options = [...new Set([...found, ...hosts])].map(({ host, title, detected }) => ({
    value: host,
    label: detected ? title : `${title} (not found)`,
  }));
  const agent = isOneHost
    ? [answered(await select({ message: "Which agent gets that name?", options }))]
    : answered(
        await multiselect({
          message: "Which agents should share the board? (To take one off, use agentbridge uninstall.)",
          options,
          initialValues: found.map(({ host }) => host),
        }),
      );
  const chosen = await select<Level>({
    message: "When a task starts an agent that has no window open, what may it do at most?",
    options: Object.entries(CEILINGS).map(([level, hint]) => ({ value: level as Level, label: level, hint })),
    initialValue: ceiling,
  });
  const request = { agent, auto: true, ceiling: answered(chosen) };
  outro("Wiring them");
  return request;
}

function answered<T>(answer: T): Exclude<T, symbol> {
  if (!isCancel(answer)) return answer as Exclude<T, symbol>;
  throw new BridgeError("FAILED", "Setup was canceled, and nothing was changed.", "Run it again when you are ready.");
}
