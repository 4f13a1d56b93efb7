// Opens a run's conversation in its host's own UI. The journal names the folder and the conversation, so both are checked.
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { join, relative } from "node:path";
import spawn from "cross-spawn";
import { BridgeError, messageOf } from "../../base/errors.ts";
import type { Run } from "../../board/model/run.ts";
import type { Task } from "../../board/model/task.ts";
import { workTreeOf } from "../../board/model/view.ts";
import type { Context } from "../../context/context.ts";
import { isBefore } from "../../hosts/common/releases.ts";
import { SOURCES } from "../../hosts/common/repository-settings.ts";
import { placesOf } from "../../runs/approval/places.ts";
import { examineAll } from "../../runs/approval/record.ts";
import { worktreeVariables } from "../../runs/confine/run-confined.ts";
import { usableVersion } from "../../runs/process/host-version.ts";
import { pathForProgram } from "../../runs/process/program-path.ts";
import { withoutShim } from "../../runs/process/without-shim.ts";
import { placeFor } from "../../runs/rights/place.ts";
import { absenceOf, isRefusal, runnerOf } from "../../runs/rights/runner.ts";
import { isSessionOf } from "../../runs/rights/shape.ts";
import { Ledger } from "../../runs/worktree/ledger.ts";
import { openWorktree } from "../../runs/worktree/open.ts";
import type { Env } from "../../settings/paths.ts";
import { withAdded } from "../../settings/variables.ts";
import { accountOf } from "../runs/ask-session.ts";

interface Window {
  title: string;
  host: string;
  program: string;
  args: string[];
  env: Env;
  /** The checkout that the run's work began from, and its folder in there. */
  checkout: string;
  folder: string;
}

/** Throws if there can be none. */
export async function windowFor(task: Task, run: Run, context: Context): Promise<Window> {
  const refuse = (reason: string, next: string) =>
    new BridgeError("NOT_ALLOWED", `No window can open, as ${reason}.`, next);
  const runner = runnerOf(
    run.agent,
    context,
    run.job?.harness,
    run.end ? accountOf(run, context) : accountAskedFor(run),
  );
  const absent = isRefusal(runner) ? runner : absenceOf(runner);
  if (absent || isRefusal(runner)) throw refuse(absent?.reason ?? "", absent?.next ?? "");
  const { host, program, launcher, variables } = runner;
  const conversation = run.conversation ?? "";
  if (!host?.reopen || !program || runner.endpoint)
    throw refuse(`${run.agent} has no window of its own`, `\`agentbridge runs continue ${run.id}\` goes on headless.`);
  if (!isSessionOf(launcher, conversation))
    throw refuse(
      `the board has no conversation of ${launcher.title} for ${run.id}`,
      `Run \`agentbridge runs show ${run.id}\`.`,
    );

  const checkout = (task.project && workTreeOf(task, context.store.state)) || run.workTree;
  const place = placeFor(
    checkout,
    join(checkout, relative(run.workTree, run.job?.cwd ?? run.workTree)),
    "read-only",
    context,
  );
  if (typeof place === "string") throw refuse(place, `Run \`agentbridge why ${task.id}\`.`);
  const env = withAdded(context.env, variables);
  const version = await usableVersion(launcher.title, { host, program, settings: runner.settings }, context);
  const window = {
    title: launcher.title,
    host: host.name,
    program,
    args: host.reopen(conversation, (other) => isBefore(version, other)),
    checkout,
    ...place,
  };
  const worktree = task.runWorktree && Ledger.of(task, context)?.folder;
  await refuseUnapproved(window.host, worktree && existsSync(worktree) ? worktree : window.folder, context);
  return { ...window, env: { ...env, ...pathForProgram(runner, env) } };
}

function accountAskedFor({ job, options, agent }: Run): string | undefined {
  return (job ?? options)?.routes?.find((route) => route.agent === agent)?.account;
}

/** The run could write these, and the window would load them with none of the run's limits. */
async function refuseUnapproved(host: string, folder: string, { paths }: Context): Promise<void> {
  const places = placesOf(
    SOURCES.filter(({ hosts }) => hosts.includes(host)),
    folder,
    paths,
  );
  const waiting = (await examineAll(places, paths)).filter(({ state }) => state === "waiting");
  if (waiting.length === 0) return;
  throw new BridgeError(
    "NOT_ALLOWED",
    `The window would load ${waiting.map((one) => join(one.folder, one.name)).join(" and ")}, which you have not approved.`,
    `Read that, run \`agentbridge trust approve\` in ${folder}, and repeat this.`,
  );
}

/** Resolves once the person has closed it. The run must have ended. */
export async function openWindow(task: Task, run: Run, context: Context, signal: AbortSignal): Promise<void> {
  const { title, host, program, args, env, checkout, folder } = withoutShim(await windowFor(task, run, context));
  const worktree = task.runWorktree ? await openWorktree(task, checkout, context, signal) : undefined;
  const cwd = worktree ? join(worktree.slot.folder, relative(checkout, folder)) : folder;
  mkdirSync(cwd, { recursive: true });
  await refuseUnapproved(host, cwd, context);

  const own = worktree && worktreeVariables(worktree.slot, checkout, env);
  const child = spawn(program, args, { cwd, env: { ...env, ...own, PWD: cwd }, stdio: "inherit" });
  // Ctrl-C is the window's.
  const stay = () => {};
  process.on("SIGINT", stay);
  try {
    await once(child, "exit");
  } catch (error) {
    throw new BridgeError(
      "FAILED",
      `${title} could not start (${messageOf(error)}). Task ${task.id} is yours.`,
      `Run \`agentbridge release ${task.id}\` to give it back.`,
    );
  } finally {
    process.off("SIGINT", stay);
  }
}
