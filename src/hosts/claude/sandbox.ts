// Claude Code's sandbox, as a run at `edit` has it. Claude Code joins these lists with the user's and the project's.
import { dirname, join } from "node:path";
import type { LaunchRequest } from "../launch/launcher.ts";
import { homeOf } from "../launch/stand-in.ts";
import { listAt } from "../launch/stream.ts";
import { jsonIn } from "./login.ts";

export const sandboxPrograms = ["socat"];

/** Without it, any allow-rule would also let its command run outside. */
const LEAVING = "Bash(dangerouslyDisableSandbox:true)";

/** `given` is what the agent's own `--settings` hold. */
export function sandboxSettings(request: LaunchRequest, given: object): Record<string, unknown>[] {
  const { confinement, dataFolder } = request;
  if (!confinement?.isAvailable) return [];
  const sandbox = {
    enabled: true,
    autoAllowBashIfSandboxed: true,
    failIfUnavailable: true,
    network: { allowLocalBinding: true },
    filesystem: { disabled: false, allowWrite: dataFolder ? [dataFolder] : [] },
  };
  // An excluded command runs outside too, and the list cannot be emptied.
  const excluded = [given, ...settingsFiles(request).map(jsonIn)].flatMap((settings) =>
    listAt(settings, "sandbox", "excludedCommands"),
  );
  const rules = excluded.map((pattern) => `Bash(${String(pattern).replace(/[\\()]/g, "\\$&")})`);
  return [{ sandbox, permissions: { ask: [LEAVING, ...new Set(rules)] } }];
}

function settingsFiles(request: LaunchRequest): string[] {
  const { env, repositorySettings, unapproved } = request;
  const loaded = repositorySettings.filter((one) => !unapproved.includes(one) && dirname(one.name) === ".claude");
  return [
    join(env.CLAUDE_CONFIG_DIR || join(homeOf(request), ".claude"), "settings.json"),
    ...loaded.filter(({ name }) => name.endsWith(".json")).map(({ folder, name }) => join(folder, name)),
  ];
}
