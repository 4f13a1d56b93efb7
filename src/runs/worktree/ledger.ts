// What this machine knows of a task's code. It lies where no sandboxed agent can write. So unlike the journal it can be
// believed about which tree has passed a check, and which checkout may be written.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { BridgeError } from "../../base/errors.ts";
import { MINUTE, SECOND, timeOf } from "../../base/time.ts";
import type { Landed } from "../../board/model/landing.ts";
import type { Task } from "../../board/model/task.ts";
import type { Settings } from "../../settings/config.ts";
import { stateFolder, worktreesIn } from "../../settings/state-folder.ts";
import type { BoardStore } from "../../store/board-store.ts";
import { namesIn, savedJson, saveJson } from "../../system/files.ts";
import { tryLock } from "../../system/lock.ts";
import { findGit } from "../../worktree/git.ts";
import { gitIsMissing } from "../../worktree/repository.ts";
import type { Raw } from "../../worktree/run-git.ts";
import type { Change } from "../../worktree/trees/merge.ts";
import type { BranchMove } from "../../worktree/trees/move-branch.ts";
import { existingTrees, type Trees } from "../../worktree/trees/store.ts";

export type WithBoard = Settings & { store: BoardStore };

/** The checkout that a task's work began from, and lands in. */
export interface Target {
  checkout: string;
  /** What that is known by when it has moved. */
  identity?: string;
  branch?: string;
  head?: string;
}

/** What has been written to a checkout, from `base` to `tree`. For a branch, those are its own trees. */
export interface Written extends Change, Landed {
  checkout: string;
  at: number;
  /** The task's change, as it was handed in. */
  change: Change;
  isUndo?: true;
}

/** Saved before a checkout is touched, so that whoever comes after a kill can tell what has happened. */
export interface Intent {
  written: Written;
  branch?: BranchMove;
  /** The trees that the files are being taken from and to. */
  step: Change;
  isStaged?: true;
  /** What was written is being taken out again. */
  isBack?: true;
}

export interface Facts {
  task: string;
  /** Its worktree's folder has this name. */
  name: string;
  target: Target;
  /** From where it began to where it stood when it was last read. Once that has landed, it begins anew from there. */
  change: Change;
  basedAt: number;
  /** `stale` is one whose files are yet to be made like `change`, and `leaving` one that has been saved. */
  worktree?: "filling" | "ready" | "stale" | "leaving";
  /** The ignored files that its worktree was not given, each with the reason. */
  lacks?: string[];
  stint?: { folder: string; since: string; isOpen: boolean; isAside?: true };
  /** The tasks whose code it began on, and which the checkout did not have. */
  builtOn?: { task: string; change: Change; commit?: string }[];
  handedIn?: Change;
  rounds?: Record<number, Change>;
  /** Each is a tree, and the commands that it has passed. */
  passes?: string[];
  conflicts?: Raw[];
  /** Names the last parcel that was sent or taken. */
  parcel?: string;
  /** Its change has come through the journal. */
  isForeign?: true;
  intent?: Intent;
  writes?: Written[];
  /** The last of those is not in the journal yet, unless the task has closed since. */
  isUnreported?: true;
  /** The task that has its worktree and its change now. */
  isPassedOn?: string;
  /** Trees that were in its worktree when that was overwritten. */
  earlier?: string[];
}

const LOCK_PATIENCE = 30 * MINUTE;

export class Ledger {
  readonly state: string;
  /** Has the facts, the check's log, and what was saved from its worktree. */
  readonly home: string;
  facts: Facts;

  constructor(state: string, key: string, facts: Facts) {
    this.state = state;
    this.home = homeOf(state, key);
    this.facts = facts;
  }

  static of(task: Named, settings: Settings): Ledger | undefined {
    return Ledger.at(stateFolder(settings), keyOf(task));
  }

  static at(state: string, key: string): Ledger | undefined {
    const facts = savedJson<Facts>(join(homeOf(state, key), "ledger.json"));
    return facts && new Ledger(state, key, facts);
  }

  /** Those of every board that this person has. */
  static all(state: string): Ledger[] {
    return namesIn(join(state, "tasks")).flatMap((key) => Ledger.at(state, key) ?? []);
  }

  get folder(): string {
    return join(worktreesIn(this.state), this.facts.name);
  }

  /** The ignored files that were saved from its worktree. */
  get kept(): string {
    return join(this.home, "kept");
  }

  get checkLog(): string {
    return join(this.home, "check.log");
  }

  get gitWork(): string {
    return join(this.home, "git-work");
  }

  get isInPlace(): boolean {
    return this.facts.stint !== undefined && !this.facts.stint.isAside;
  }

  get hasChange(): boolean {
    return this.facts.change.base !== this.facts.change.tree;
  }

  /** What has landed since it was last undone, oldest first. */
  get landings(): Written[] {
    const { writes = [] } = this.facts;
    return writes.slice(writes.findLastIndex(({ isUndo }) => isUndo) + 1);
  }

  update(facts: Partial<Facts>): void {
    const updated = { ...this.facts, ...facts };
    mkdirSync(this.home, { recursive: true, mode: 0o700 });
    saveJson(join(this.home, "ledger.json"), updated);
    this.facts = updated;
  }

  trees({ env }: Settings): Trees {
    const program = findGit(this.facts.target.checkout, env);
    if (!program) throw gitIsMissing();
    return existingTrees(this.state, {
      program,
      env,
      objectFormat: this.facts.change.base.length === 40 ? "sha1" : "sha256",
    });
  }
}

type Named = Pick<Task, "id" | "createdAt">;

/** Ids begin again on another board. */
export function keyOf({ id, createdAt }: Named): string {
  return `${id}-${Math.abs(timeOf(createdAt)).toString(36)}`;
}

export function homeOf(state: string, key: string): string {
  return join(state, "tasks", key);
}

/** The plan keeps runs and drivers apart. This also keeps them from the person's `worktree remove` and `restore`. */
export async function whileLocked<Result>(state: string, key: string, work: () => Promise<Result>): Promise<Result> {
  const unlock = await lock(state, key);
  try {
    return await work();
  } finally {
    unlock();
  }
}

/** Returns the function that lets go. */
export async function lock(state: string, key: string): Promise<() => void> {
  mkdirSync(join(state, "tasks"), { recursive: true, mode: 0o700 });
  const unlock = await tryLock(homeOf(state, key), { waitMs: LOCK_PATIENCE, staleMs: 5 * SECOND });
  if (!unlock)
    throw new BridgeError(
      "FAILED",
      `The record in ${homeOf(state, key)} cannot be locked.`,
      "Make room on the disk, and try again.",
    );
  return unlock;
}
