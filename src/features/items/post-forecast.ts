import { HUMAN } from "../../base/names.ts";
import { firstFew } from "../../base/text.ts";
import { ALL, type Post } from "../../board/model/post.ts";
import type { Notice } from "../../board/model/task.ts";
import { WORKFLOW } from "../../board/model/workflow.ts";
import { type Context, callerViewOf, isSandboxed } from "../../context/context.ts";
import { plan } from "../../delivery/plan.ts";
import { reachedBy } from "../../delivery/plan-queue.ts";
import { hasEars, openSessions } from "../../delivery/reach.ts";
import { itemsOf } from "../../delivery/step.ts";
import { hostNamed } from "../../hosts/registry.ts";

/** How a post will get to each name that has not seen it. It promises nothing that has not happened. */
export function postForecast(post: Post, context: Context): string[] {
  const later = post.to === ALL && !post.closed ? ["Any other agent gets it when it next checks in."] : [];
  return [...post.notices.map((notice) => route(post, notice, context)), ...outOfEarshot(post, context), ...later];
}

/** Hooks say nothing to a run that was asked for, as news would take the place of its answer. */
function outOfEarshot({ kind, closed, from, to, project }: Post, { store }: Context): string[] {
  if (kind !== "guidance" || closed) return [];
  const ids = [...store.state.runs.values()]
    .filter(({ job, agent }) => job && agent !== WORKFLOW && (to === ALL ? agent !== from : agent === to))
    .filter((run) => !run.end && (project === null || run.project === project))
    .map(({ id }) => id);
  if (ids.length === 0) return [];
  const runs = firstFew(ids, 5);
  return [
    `It does not reach a workflow's step or an ask that is under way: ${runs}. To stop one, run \`agentbridge runs cancel ${ids[0]}\`.`,
  ];
}

function route(post: Post, notice: Notice, context: Context): string {
  const { to, told, woke, hold } = notice;
  if (to === HUMAN || to === null) return "It waits in the person's inbox.";
  if (told) return `${to} has been told by a hook, but has not read it.`;
  if (woke) return `An idle session of ${to} has been woken, but has not checked in yet.`;
  const view = callerViewOf(context);
  const hooked = reachedBy({ about: post, notice }, openSessions(to, view, context.config)).filter(
    ({ session }) => session.via === "hook" && !hostNamed(session.host)?.hook?.deafness,
  );
  if (hooked.some(({ isBusy }) => isBusy)) return `${to} is busy, and gets it after its next tool call.`;
  const runs = [...view.board.runs.values()].filter(
    ({ id, job, agent, project }) =>
      !job && agent === to && id !== post.fromSession && (post.project ?? project) === project,
  );
  const hearing = runs.find((run) => hasEars(run, view.board, context.config));
  if (hearing) return `${to} is at work in ${hearing.id}, and gets it after its next tool call.`;

  const steps = plan(view, context).filter((step) => itemsOf(step).some((item) => item.notice === notice));
  if (steps.some(({ kind, at }) => kind === "wake" && at <= view.now)) {
    return isSandboxed(context)
      ? `This command cannot wake ${to} from a sandbox; the next agentbridge hook or MCP server does.`
      : `An idle session of ${to} is being woken.`;
  }
  const alarm = steps.some(({ kind }) => kind === "alert") ? " The person is notified if it does not." : "";
  const [deaf] = runs;
  if (deaf)
    return `${to} is at work in ${deaf.id}, where no hook has shown that it can tell it. It gets it when it next checks in.${alarm}`;
  if (hooked.length === 0)
    return `${to} has no session here that a hook can tell, so it waits until ${to} next checks in.${alarm}`;
  const machine = hooked.every(({ session }) => session.machine) && hooked[0]?.session.machine;
  if (machine) return `${to} has a session on ${machine}, whose follower passes it on.`;
  const cap = steps.find((step) => step.kind === "hold")?.hold ?? hold;
  return `${to} is idle, and gets it at its next prompt.${cap ? ` It is not woken now, as ${cap.detail}.` : ""}`;
}
