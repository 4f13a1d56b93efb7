import { suggest } from "../../base/suggestion.ts";
import { count, quoted, startOf } from "../../base/text.ts";
import { isoTime } from "../../base/time.ts";
import type { Post } from "../../board/model/post.ts";
import { labelOf, postLine } from "../../board/posts/post-wording.ts";
import type { Context } from "../../context/context.ts";
import { age, place } from "../../replies/cells.ts";
import type { Reply } from "../../replies/reply.ts";
import { spreadOf } from "../items/list-replies.ts";
import { postsJson } from "../items/post-json.ts";
import { standingOf } from "../items/post-replies.ts";
import type { Overview } from "./overview.ts";

const MAX_AGENTS = 30;
const MAX_GUIDANCE = 10;

export function overviewReply(overview: Overview, context: Context): Reply {
  const { project, resetAt, counts, blocked, team, checkpoints, guidance, unacknowledged } = overview;
  const where = (post: Post) => (project === null ? place(post.project) : "");
  const rest = [
    team.length > MAX_AGENTS && `${count(team.length - MAX_AGENTS, "more agent")}: \`agentbridge agents\`.`,
    guidance.length > MAX_GUIDANCE &&
      `${count(guidance.length - MAX_GUIDANCE, "older piece")} of guidance: \`agentbridge guidance --all\`.`,
  ];
  return {
    parts: [
      `${project === null ? "Every project" : `Project ${project}`}. Open tasks: ${spreadOf(overview) || "none"}.`,
      `This round${resetAt ? `, since ${age(resetAt)} ago` : ""}: ${count(checkpoints, "checkpoint")}, ${count(guidance.length, "piece")} of guidance, ${unacknowledged} unacknowledged.`,
      ...team
        .slice(0, MAX_AGENTS)
        .flatMap(({ name, state, working, waiting, latest }) => [
          `${name}: ${[state, working.length > 0 && `working on ${working.slice(0, 10).join(", ")}`, waiting > 0 && `${waiting} waiting`].filter(Boolean).join(", ")}`,
          ...latest
            .slice(0, 3)
            .map((post) => `  ${labelOf(post)}${where(post)}, ${age(post.createdAt)} ago: ${gist(post)}`),
        ]),
      ...guidance
        .slice(0, MAX_GUIDANCE)
        .map((post) => `${postLine(post, 120)}${where(post)}\n  ${standingOf(post, context.store.state)}`),
    ],
    more: rest.filter(Boolean).join("\n"),
    next: suggest("checkpoints"),
    async json() {
      const agents = [];
      for (const { name, state, seenAt, working, waiting, latest } of team) {
        const [checkpoint = null] = await postsJson(latest.slice(0, 1), context);
        agents.push({ name, state, seenAt: seenAt === 0 ? null : isoTime(seenAt), working, waiting, checkpoint });
      }
      const blockers = await postsJson(
        team.flatMap(({ latest }) => latest.filter(({ blocker }) => blocker)),
        context,
      );
      return {
        project,
        resetAt: resetAt ?? null,
        counts,
        blocked,
        agents,
        checkpoints,
        blockers,
        guidance: await postsJson(guidance, context),
        unacknowledged,
      };
    },
  };
}

function gist({ body, blocker, flag }: Post): string {
  return (
    quoted(startOf(body), 160) +
    (blocker ? `, blocked by ${quoted(startOf(blocker), 160)}` : "") +
    (flag ? " (flagged)" : "")
  );
}
