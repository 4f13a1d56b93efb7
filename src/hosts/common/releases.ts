// Reads and compares the versions of hosts.
import { BridgeError } from "../../base/errors.ts";
import type { Releases } from "./host.ts";

const ANY_VERSION = /(\d+\.\d+\.\d+)/;
/** What a build from source gives. */
const UNRELEASED = "0.0.0";

/** Takes what its program has printed for `--version`. */
export function versionIn(output: string, { printed = ANY_VERSION }: Releases): string | undefined {
  const [version] = /^\d{1,9}\.\d{1,9}\.\d{1,9}/.exec(printed.exec(output)?.[1] ?? "") ?? [];
  return version === UNRELEASED ? undefined : version;
}

/** False for a version that is not known. */
export function isBefore(version: string | undefined, other: string): boolean {
  return version !== undefined && version.localeCompare(other, "en", { numeric: true }) < 0;
}

export function tooOld(
  title: string,
  { program, version }: { program: string; version?: string },
  { oldest, upgrade }: Releases,
): BridgeError | undefined {
  if (!isBefore(version, oldest)) return undefined;
  const message = `${title} ${version} (${program}) is too old: agentbridge needs ${oldest} or later.`;
  return new BridgeError("NOT_INSTALLED", message, `Upgrade it, as with \`${upgrade}\`.`);
}
