import { existsSync, lstatSync, readdirSync, rmSync } from "node:fs";
import { BridgeError, messageOf } from "../base/errors.ts";
import { quoted } from "../base/text.ts";
import type { Env } from "../hosts/common/host.ts";
import { isWithin, pathsOf } from "../settings/paths.ts";
import { membershipOf } from "../store/replica/membership.ts";
import { realPath } from "./settings-file.ts";

const BOARD_FILE =
  /^(activity\.jsonl|board\.json|head|courier(-\d+)?|notes)(\.|$)|^(archive|log|sessions|runs|set-aside-\w+|\.DS_Store)$/;

/** The data folder, if there is one. Refuses any folder that holds something besides a board. */
export function folderToPurge(env: Env): string | undefined {
  const { data, home } = pathsOf(env);
  if (!existsSync(data)) return undefined;
  const folder = realPath(data);
  const refuse = (reason: string) =>
    new BridgeError(
      "NOT_ALLOWED",
      `${data} is not just a board: ${reason}. Nothing was removed.`,
      "Check AGENTBRIDGE_HOME, or leave out --purge-data and delete the board's files yourself.",
    );
  if (isWithin(realPath(home), folder)) throw refuse("it holds your home folder");
  if (!lstatSync(folder).isDirectory()) throw refuse("it is a file");
  // The others would go on leaving work to this machine, and its login would stay behind.
  if (membershipOf(folder) !== undefined) {
    const message = `${data} is a replica of a team's board. Nothing was removed.`;
    throw new BridgeError("CONFLICT", message, "Run `agentbridge remote disconnect` first.");
  }
  const names = readdirSync(folder);
  const stranger = names.find((name) => !BOARD_FILE.test(name));
  if (stranger) throw refuse(`it holds ${quoted(stranger, 80)}`);
  // Other programs have folders of these names too.
  const isBoard = names.includes("activity.jsonl") || names.includes("board.json");
  if (!isBoard && (names.includes("archive") || names.includes("runs"))) throw refuse("it has no activity.jsonl");
  return data;
}

export function purge(data: string): void {
  try {
    for (const path of [realPath(data), data]) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  } catch (error) {
    const message = `${data} could not be deleted (${messageOf(error)}).`;
    throw new BridgeError("FAILED", message, "Close your agents, then repeat the command.");
  }
}
