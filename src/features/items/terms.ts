// What becomes of a task's code, as its sender has decided.
import { HUMAN } from "../../base/names.ts";
import type { LandingTerms, LandMode } from "../../board/model/landing.ts";
import { exceeds, type Level } from "../../board/model/task.ts";
import { type Context, isSandboxed } from "../../context/context.ts";
import { badOption } from "../../runs/rights/refusal.ts";
import { settingsAt } from "../../runs/worktree/settings.ts";
import { branchAt, isRealCheckout } from "../../worktree/head.ts";

export interface TermsRequest {
  worktree?: boolean;
  inPlace?: boolean;
  land?: LandMode;
  check?: string;
}

interface Setting {
  permissions: Level;
  project: string | null;
  /** Undefined if that is on another machine. */
  checkout: string | undefined;
}

/** Undefined for a task that can change no git checkout. */
export async function termsFor(
  request: TermsRequest,
  setting: Setting,
  context: Context,
): Promise<LandingTerms | undefined> {
  const { worktree, inPlace, land, check } = request;
  const { permissions, project, checkout } = setting;
  if (inPlace && (worktree || land))
    throw badOption(`--in-place does not go with ${land ? "--land" : "--worktree"}.`, "Leave one of them out.");
  const flag = land ? "--land" : check === undefined ? undefined : "--check";
  const isInGit = checkout === undefined ? project !== null : isRealCheckout(checkout);
  if (!exceeds(permissions, "plan") || !isInGit) {
    if (!flag) return undefined;
    throw isInGit
      ? badOption(`At the ${permissions} level nothing is changed, so ${flag} has no use.`, "Add --permissions edit.")
      : badOption(`${flag} needs a git repository.`, "Leave it out, or run `git init`.");
  }
  if (check !== undefined) await acceptCheck(check, checkout, context);
  const { inPlace: isUsuallyInPlace, ...usual } = checkout === undefined ? {} : settingsAt(checkout, setting, context);
  // One that was written by hand would otherwise be refused only once the work is done.
  for (const command of [usual.check, usual.setup])
    if (command && /[^\w ./:@-]/.test(command)) await checkWords(command);
  return {
    isInPlace: (inPlace ?? (isUsuallyInPlace && !worktree && !land)) || undefined,
    mode: land,
    checks: check === undefined ? undefined : [check],
    branch: checkout && branchAt(checkout),
    machine: checkout ? undefined : context.store.state.projects.get(project ?? "")?.machine,
  };
}

/** Whether the caller is the person, outside any sandbox or run. */
export function isThePerson(context: Context): boolean {
  return context.caller.actor.name === HUMAN && context.caller.runLevel === undefined && !isSandboxed(context);
}

async function checkWords(command: string): Promise<void> {
  (await import("../../runs/confine/command-words.ts")).wordsOf(command);
}

async function acceptCheck(command: string, checkout: string | undefined, context: Context): Promise<void> {
  await checkWords(command);
  if (checkout && !context.isReadOnly && context.caller.via !== "http" && isThePerson(context))
    (await import("../../runs/confine/own-commands.ts")).rememberAsOwn(command, checkout, context.paths);
}
