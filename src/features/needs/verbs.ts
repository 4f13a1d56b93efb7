import { limit } from "../../args/common.ts";
import { Needs } from "../../results/needs.ts";
import { lazy, verb } from "../../verbs/verb.ts";

/** The command line runs this if it is given no command. */
export const ALONE = verb({
  name: "agentbridge",
  summary: "Show what needs you",
  isReadOnly: true,
  run: lazy(() => import("./alone.ts"), "aloneReply"),
});

export const NEED_VERBS = [
  verb({
    name: "needs",
    summary: "What needs the person: questions, approvals, blockers and stalled deliveries",
    args: { limit },
    result: Needs,
    http: { at: "GET /api/needs", canSeeAll: true },
    run: lazy(() => import("./needs-json.ts"), "needsReply"),
  }),
];
