import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { stringify } from "yaml";
import { until } from "../support/scratch.js";

export const READER = { permissions: ["read-only", "edit"] };

/** Writes `flow.yaml` into the project. */
export function flow(box, steps, rest = {}) {
  return box.write(join(box.project, "flow.yaml"), stringify({ name: "flow", steps, ...rest }));
}

/** Runs that file, and returns its JSON with the command's `exitCode`. */
export async function runFlow(box, flags = [], options = {}) {
  const { code, stdout } = await box.run(["workflow", "run", "flow.yaml", "--json", ...flags], options);
  return { ...JSON.parse(stdout), exitCode: code };
}

export const statesOf = ({ steps }) => steps.map(({ id, status }) => `${id} ${status}`);

/** Makes the project a real repository. */
export function withGit(box) {
  symlinkSync(which.sync("git"), join(box.bin, "git"));
  execFileSync("git", ["init", "--quiet"], { cwd: box.project, env: box.env, ...box.user });
}

/** The task that waits for the person's verdict, once there is one. */
export function approvalOn(box) {
  return until(async () => (await box.json("board --status review_requested")).tasks[0], { timeout: 90_000 });
}
