// Claude Code's sandbox, as a run at `edit` has it. Claude Code joins these lists with the user's and the project's.
import { dirname, join } from "node:path";
import { isBefore } from "../common/releases.ts";
import type { LaunchRequest } from "../launch/launcher.ts";
import { homeOf } from "../launch/stand-in.ts";
import { listAt } from "../launch/stream.ts";
import { jsonIn } from "./login.ts";
import { SHELLS } from "./shells.ts";

export const sandboxPrograms = ["socat"];

/** The oldest release whose sandbox is known to start a command as root. In 2.1.240 it starts none. */
const WORKS_AS_ROOT = "2.1.358";

export function sandboxFault(version: string | undefined): string | undefined {
  const isAtFault = process.getuid?.() === 0 && isBefore(version, WORKS_AS_ROOT);
  return isAtFault ? `for root, its sandbox is used only from ${WORKS_AS_ROOT} on` : undefined;
}

/** Without it, any allow-rule would also let its command run outside. */
const LEAVING = "dangerouslyDisableSandbox:true";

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
  const patterns = new Set([LEAVING, ...excluded.map((pattern) => String(pattern).replace(/[\\()]/g, "\\$&"))]);
  const ask = SHELLS.flatMap((shell) => [...patterns].map((pattern) => `${shell}(${pattern})`));
  return [{ sandbox, permissions: { ask } }];
}

/** The user's, and those of the repository that are loaded. */
export function settingsFiles(request: LaunchRequest): string[] {
  const { env, repositorySettings, unapproved } = request;
  const loaded = repositorySettings.filter((one) => !unapproved.includes(one) && dirname(one.name) === ".claude");
  return [
    join(env.CLAUDE_CONFIG_DIR || join(homeOf(request), ".claude"), "settings.json"),
    ...loaded.filter(({ name }) => name.endsWith(".json")).map(({ folder, name }) => join(folder, name)),
  ];
}
