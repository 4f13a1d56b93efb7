import type { Budget } from "../board/model/run.ts";
import { type Figure, tokensOf, type Usage } from "../board/model/usage.ts";
import { limitReached } from "../settings/limits.ts";
import type { Stop } from "./launch-once.ts";

/** Ends a run that has used this much, if that is all of its budget. */
export function overBudget({ costUsd, tokens }: Budget = {}, usage: Usage): Stop | undefined {
  const limit = limitReached({ costUsd, tokens }, { usage, seconds: 0 });
  return limit && spent("ABORTED", `${limit.amount} (${limit.flag})`);
}

/** For a host that counts tokens, but does not know the model's price. */
export function unpriced({ costUsd }: Budget = {}, reported: Usage): Stop | undefined {
  if (costUsd === undefined || reported.costUsd !== undefined || tokensOf(reported) === 0) return undefined;
  const ending = "was stopped, as it reports no cost for this model";
  return { code: "BAD_OPTION", message: `It ${ending}, and --max-cost cannot be kept to. Use --max-tokens.`, ending };
}

export function outOfTime(seconds: number): Stop {
  return spent("TIMEOUT", `${seconds} s (--max-time)`);
}

function spent(code: Stop["code"], budget: string): Stop {
  const ending = `was stopped at its budget of ${budget}`;
  return { code, message: `It ${ending}.`, ending };
}

/** A launch's own share of figures that its host counts for the whole session. */
export function ownShare(reported: Usage, before: Usage | undefined, cumulative: readonly Figure[] = []): Usage {
  const own = { ...reported };
  for (const field of cumulative) {
    const [now, earlier = 0] = [reported[field], before?.[field]];
    // A lower figure means that the host has started to count again.
    if (now !== undefined && now >= earlier) own[field] = now - earlier;
  }
  return own;
}
