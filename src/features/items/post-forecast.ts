import { HUMAN } from "../../base/names.ts";
import { firstFew } from "../../base/text.ts";
import { ALL, type Post } from "../../board/model/post.ts";
import type { Run } from "../../board/model/run.ts";
import type { Notice, Task } from "../../board/model/task.ts";
import { WORKFLOW } from "../../board/model/workflow.ts";
import { isGuidanceFor, tasksHeardBy } from "../../board/runs/remarks.ts";
import { type Context, callerViewOf, isSandboxed } from "../../context/context.ts";
import { plan } from "../../delivery/plan.ts";
import { reachedBy } from "../../delivery/plan-queue.ts";
import { hasEars, openSessions } from "../../delivery/reach.ts";
import { itemsOf } from "../../delivery/step.ts";
import { hostNamed } from "../../hosts/registry.ts";
import { pauseHold } from "../../settings/limits.ts";

/** How a post will get to each name that has not seen it. It promises nothing that has not happened. */
export function postForecast(post: Post, context: Context): string[] {
  const later = post.to === ALL && !post.closed ? ["Any other agent gets it when it next checks in."] : [];
  return [...post.notices.map((notice) => route(post, notice, context)), ...askedRuns(post, context), ...later];
}

/** How a comment gets to the runs that work on its task. */
export function runsToTell({ id }: Task, context: Context): string[] {
  const board = context.store.state;
  const runs = [...board.runs.values()].filter((run) => tasksHeardBy(run, board).some((task) => task.id === id));
  return inMidTurn(runs, context);
}

/** Woken runs are covered with their name's sessions. */
function askedRuns(post: Post, context: Context): string[] {
  const runs = [...context.store.state.runs.values()].filter((run) => run.job && isGuidanceFor(run, post));
  return post.closed ? [] : inMidTurn(runs, context);
}

function inMidTurn(all: Run[], { store, config, caller }: Context): string[] {
  const runs = all.filter(({ id, agent }) => agent !== WORKFLOW && id !== caller.actor.session);
  const hears = (run: Run) => run.listens || (!run.job && hasEars(run, store.state, config));
  const idsOf = (some: Run[]) => some.map(({ id }) => id);
  const [hearing, deaf] = [idsOf(runs.filter(hears)), idsOf(runs.filter((run) => !hears(run)))];
  return [
    hearing.length > 0 ? `It is being passed to what is under way: ${firstFew(hearing, 5)}.` : [],
    deaf.length > 0
      ? `Nothing shows that it can reach ${firstFew(deaf, 5)} in mid-run. To stop one, run \`agentbridge runs cancel ${deaf[0]}\`.`
      : [],
  ].flat();
}

function route(post: Post, notice: Notice, context: Context): string {
  const { to, told, woke, hold } = notice;
  if (to === HUMAN || to === null) return "It waits in the person's inbox.";
  if (told) return `${to} has been told, but has not read it.`;
  if (woke) return `An idle session of ${to} has been woken, but has not checked in yet.`;
  const view = callerViewOf(context);
  const hooked = reachedBy({ about: post, notice }, openSessions(to, view, context.config), view).filter(
    ({ session }) => session.via === "hook" && !hostNamed(session.host)?.hook?.deafness,
  );
  if (hooked.some(({ isBusy }) => isBusy)) return `${to} is busy, and gets it after its next tool call.`;
  const runs = [...view.board.runs.values()].filter(
    ({ id, job, agent, project }) =>
      !job && agent === to && id !== post.fromSession && (post.project ?? project) === project,
  );
  const hearing = runs.find(
    (run) => (run.listens && post.kind === "guidance") || hasEars(run, view.board, context.config),
  );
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
  const cap = steps.find((step) => step.kind === "hold")?.hold ?? hold ?? (notice.wake && pauseHold(to, context.paths));
  return `${to} is idle, and gets it at its next prompt.${cap ? ` It is not woken now, as ${cap.detail}.` : ""}`;
}
