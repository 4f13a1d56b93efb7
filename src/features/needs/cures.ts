// The commands that settle a need, as a person types them.
import { BLANK, type Suggestion, suggest } from "../../base/suggestion.ts";
import { ALL } from "../../board/model/post.ts";
import type { Shape } from "../../results/named.ts";
import type { Need } from "./need.ts";

type Cures = Partial<Record<Need["actions"][number], Suggestion | Suggestion[]>>;

/** The likeliest first. Nobody is asked to approve or land a change without the command that shows it. */
export function curesOf(need: Shape<"Need">): Suggestion[] {
  const { id, others, actions, code, waitingFor, limit } = need;
  const round = String(need.round);
  const deadEnd = need.deadEnd ?? "";
  const cures: Cures = {
    allow: suggest("allow", id),
    deny: suggest("deny", id),
    answer: suggest("answer", [id, BLANK], { question: String(need.question) }),
    approve: suggest("review", [id, "approve"], { round }),
    changes: suggest("review", [id, "changes", BLANK], { round }),
    land: suggest("land", id, { round }),
    restore: suggest("worktree restore", id),
    claim: suggest("claim", id),
    done: suggest("done", [id, BLANK]),
    fail: suggest("fail", [id, BLANK]),
    reopen: suggest("reopen", id),
    reassign: suggest("reassign", [id, "NAME"]),
    cancel: suggest("cancel", [id, ...others]),
    guide: suggest("guide", [], { "reply-to": id, directive: BLANK }),
    message: suggest("message", [], { "reply-to": id, body: BLANK }),
    dismiss: suggest("dismiss", id),
    wake: suggest("wake", waitingFor ?? "NAME"),
    resume: suggest("resume", limit?.paused && limit.paused !== ALL ? limit.paused : []),
    budget: suggest("edit", id, { "max-cost": "DOLLARS" }),
    retry: suggest("reopen", deadEnd),
    drop: suggest("depend", id, { drop: deadEnd }),
    "workflow allow": [suggest("workflow resume", id, { "dry-run": true }), suggest("workflow resume", id)],
    "workflow resume": suggest("workflow resume", id),
    "workflow cancel": suggest("workflow cancel", id),
  };
  return [...(code ? [suggest("diff", id)] : []), ...actions.flatMap((action) => cures[action as keyof Cures] ?? [])];
}
