import type { Action } from "../board/lifecycle.ts";
import type { Situation } from "../board/situation.ts";

export function refuseWhileBlocked(_action: Action, _situation: Situation): void {}
