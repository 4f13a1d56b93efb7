import { ALL, type Post } from "../board/post.ts";
import { HUMAN, type Notice } from "../board/task.ts";
import { firstFew } from "../board/text.ts";
import { WORKFLOW } from "../board/workflow.ts";
import { plan } from "../delivery/plan.ts";
import { reachedBy } from "../delivery/plan-queue.ts";
import { hasEars, openSessions } from "../delivery/reach.ts";
import { itemsOf } from "../delivery/step.ts";
import { hostNamed } from "../hosts/registry.ts";
import { type Bridge, situationOf } from "./bridge.ts";
import { isSandboxed } from "./outlook.ts";

/** How a post will get to each name that has not seen it. It promises nothing that has not happened. */
export function postOutlook(post: Post, bridge: Bridge): string[] {
  const later = post.to === ALL && !post.closed ? ["Any other agent gets it when it next checks in."] : [];
  return [...post.notices.map((notice) => route(post, notice, bridge)), ...outOfEarshot(post, bridge), ...later];
}

/** Hooks say nothing to a run that was asked for, as news would take the place of its answer. */
function outOfEarshot({ kind, closed, from, to, project }: Post, { store }: Bridge): string[] {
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

function route(post: Post, notice: Notice, bridge: Bridge): string {
  const { to, told, woke, hold } = notice;
  if (to === HUMAN || to === null) return "It waits in the person's inbox.";
  if (told) return `${to} has been told by a hook, but has not read it.`;
  if (woke) return `An idle session of ${to} has been woken, but has not checked in yet.`;
  const world = situationOf(bridge);
  const hooked = reachedBy({ about: post, notice }, openSessions(to, world, bridge.config)).filter(
    ({ session }) => session.via === "hook" && !hostNamed(session.host)?.hook?.deafness,
  );
  if (hooked.some(({ isBusy }) => isBusy)) return `${to} is busy, and gets it after its next tool call.`;
  const runs = [...world.board.runs.values()].filter(
    ({ id, job, agent, project }) =>
      !job && agent === to && id !== post.fromSession && (post.project ?? project) === project,
  );
  const hearing = runs.find((run) => hasEars(run, world.board, bridge.config));
  if (hearing) return `${to} is at work in ${hearing.id}, and gets it after its next tool call.`;

  const steps = plan(world, bridge).filter((step) => itemsOf(step).some((item) => item.notice === notice));
  if (steps.some(({ kind, at }) => kind === "wake" && at <= world.now)) {
    return isSandboxed(bridge)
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
