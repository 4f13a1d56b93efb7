import { isBridgeError, messageOf } from "../../base/errors.ts";
import { isReadOnly, realPath } from "../settings-file.ts";

type Verdict = "ok" | "skipped" | "warning" | "failure";

/** What one check has found. A warning or a failure always names its fix. */
export interface Result {
  status: Verdict;
  message: string;
  fix?: string;
}

export interface Finding extends Result {
  check: string;
  host?: string;
}

/** Gives nothing where the check does not apply. */
export type Check = () => Results | Promise<Results>;
export type Results = Result | Result[];

export const REPAIR = "Run `agentbridge setup --repair`.";

/** For what setup has to write into a host's settings. */
export function fixFor(file: string): string {
  return isReadOnly(realPath(file))
    ? "It is read-only, so make the change wherever the file comes from. `agentbridge setup --repair --dry-run` shows it."
    : REPAIR;
}

export function ok(message: string): Result {
  return { status: "ok", message };
}

export function skipped(message: string): Result {
  return { status: "skipped", message };
}

export function warning(message: string, fix: string): Result {
  return { status: "warning", message, fix };
}

export function failure(message: string, fix: string): Result {
  return { status: "failure", message, fix };
}

/** Runs checks side by side. One that throws is a failure of its own, and the others go on. */
export async function runChecks(checks: Record<string, Check>, host?: string): Promise<Finding[]> {
  const all = Object.entries(checks).map(async ([check, run]) => {
    const results = await Promise.resolve().then(run).catch(failureOf);
    return [results].flat().map((result) => ({ check, host, ...result }));
  });
  return (await Promise.all(all)).flat();
}

export function failureOf(error: unknown): Result {
  if (isBridgeError(error)) return failure(error.message, error.next);
  return failure(`This could not be checked: ${messageOf(error)}`, "Remove that cause, then run `agentbridge doctor`.");
}
