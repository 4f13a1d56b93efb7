// What the person has allowed with `land`. The journal cannot prove who has asked, and this file can.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { savedJson, saveJson } from "../../system/files.ts";
import type { Ledger, Target } from "./ledger.ts";

/** It ends when an agent gets the task's worktree again, or another machine sends new code. */
export interface Leave {
  isUnchecked?: boolean;
  /** In the place of the checkout and the branch that the task began from. */
  target?: Target;
}

export function giveLeave({ home }: Pick<Ledger, "home">, leave: Leave): void {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  saveJson(join(home, "leave.json"), leave);
}

export function leaveFor({ home }: Pick<Ledger, "home">): Leave | undefined {
  return savedJson(join(home, "leave.json"));
}

export function revokeLeave({ home }: Ledger): void {
  rmSync(join(home, "leave.json"), { force: true });
}
