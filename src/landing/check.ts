// A check runs on a copy that holds exactly one tree, so nothing else that an agent has left in its worktree can make it pass.

import { writeFileSync } from "node:fs";
import { quoted } from "../base/text.ts";
import { outputText } from "../board/landing/wording.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { isOwnCommand } from "../runs/confine/own-commands.ts";
import { runConfined, type Verdict } from "../runs/confine/run-confined.ts";
import { forFolder } from "../runs/rights/project-environment.ts";
import type { Opened } from "../runs/worktree/checkout.ts";
import { leaveFor } from "../runs/worktree/leave.ts";
import type { Ledger } from "../runs/worktree/ledger.ts";
import { runSetup } from "../runs/worktree/open.ts";
import { checksOf, settingsAt } from "../runs/worktree/settings.ts";
import { type Reading, readCheckout } from "../worktree/trees/read-files.ts";
import { openCheckCopy } from "./copies.ts";
import { Held, type Job, ledgerOf, step } from "./job.ts";

const MAX_OUTPUT_CHARACTERS = 6000;
const MAX_PASSES = 20;

export interface Checked extends Verdict {
  command: string;
  /** What the setup and each command have printed. Absent if nothing had to be run. */
  log?: string;
}

export function commandsFor({ task, site }: Job, ledger: Ledger, checkout: string): string[] {
  return leaveFor(ledger)?.isUnchecked ? [] : checksOf(task, checkout, site);
}

/** Undefined if there is nothing to check it with. A tree that has passed these very commands is not checked again. */
export async function checkTree(tree: string, ledger: Ledger, opened: Opened, job: Job, now?: Reading) {
  const { task, signal } = job;
  const checkout = opened.repository.workTree;
  const commands = commandsFor(job, ledger, checkout);
  if (commands.length === 0) return undefined;
  const { check: own, setup, timeoutSeconds } = settingsAt(checkout, task, job.site);
  const pass = JSON.stringify([tree, setup, ...commands]);
  const passed: Checked = { command: commands.join(" and "), result: "passed", ending: "passed", output: "" };
  if (ledger.facts.passes?.includes(pass)) return { ...passed, isKnown: true };

  const site = await forFolder(checkout, job.site);
  // An earlier copy of this job has the same path.
  await dropCopies(job);
  const { slot, drop } = await openCheckCopy(
    ledger,
    tree,
    now ?? (await readCheckout(opened.trees, opened.repository)),
    opened,
  );
  job.afterwards.push(drop);
  const log: string[] = [];
  const logged = (checked: Checked): Checked => {
    log.push(`$ ${checked.command}\n${checked.output}\nIt ${checked.ending}.\n`);
    return { ...checked, log: log.join("\n") };
  };
  try {
    const ready = await runSetup(task, slot, opened, site, signal, true);
    const setUp = ready && logged(ready);
    if (setUp && setUp.result !== "passed") return setUp;
    for (const command of commands) {
      const isPersons = command === own || isOwnCommand(command, checkout, site.paths);
      const checked = logged({
        command,
        ...(await runConfined({ command, isPersons, timeoutSeconds }, { slot, checkout }, site, signal)),
      });
      if (checked.result !== "passed") return checked;
    }
  } finally {
    // A copy that a kill leaves goes with the task's worktree. Without one, it must go while the check can still be repeated.
    if (!task.runWorktree) await dropCopies(job);
  }
  ledger.update({ passes: [...(ledger.facts.passes ?? []), pass].slice(-MAX_PASSES) });
  return { ...passed, log: log.join("\n") };
}

async function dropCopies(job: Job): Promise<void> {
  for (const drop of job.afterwards.splice(0)) await drop();
}

/** The log goes with the result, so that a later check of the code without the task does not replace it. */
export function noted(checked: Checked | undefined, job: Job): BoardEvent[] {
  if (!checked) return [];
  const { result, command, log } = checked;
  if (log !== undefined) writeFileSync(ledgerOf(job).checkLog, log, { mode: 0o600 });
  return [{ type: "landing.checked", task: job.task.id, result, command }];
}

/** No agent can mend a check that does not start, and only a pass goes on. */
export async function couldNotRun(checked: Checked, job: Job): Promise<Held> {
  const { id } = job.task;
  await step(job, () => noted(checked, job));
  const lacks = (ledgerOf(job).facts.lacks ?? [])
    .slice(0, 5)
    .map((lack) => ` A worktree lacks ${lack}, so a setup may be needed.`);
  const ways = waysOn("Put that right", id);
  return new Held("check", `The check ${sentenceOf(checked)}${lacks.join("")} ${ways}${withOutput(checked)}`);
}

export function waysOn(cure: string, id: string): string {
  return `${cure} and run \`agentbridge land ${id}\`, or land it unchecked with \`agentbridge land ${id} --force\`.`;
}

export function sentenceOf({ command, ending }: Checked): string {
  return `${quoted(command, 300)} ${ending.replace(/\.$/, "")}.`;
}

export function tailOf({ output }: Checked): string {
  return output
    .trim()
    .slice(-MAX_OUTPUT_CHARACTERS)
    .replace(/^[\udc00-\udfff]/, "");
}

export function withOutput(checked: Checked): string {
  return outputText(tailOf(checked));
}
