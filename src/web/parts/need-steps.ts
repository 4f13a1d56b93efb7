// The buttons of a need's card that are not those of its task's page, and the request that each is.

import { count } from "../../base/text.ts";
import { ALL } from "../../board/model/post.ts";
import type { Shape } from "../../results/named.ts";
import { pathOf, post, postWithKey } from "../data/api.ts";
import { LAND_HERE, type Step, TASK_STEPS } from "./steps.ts";

type Need = Shape<"Need">;

/** So many can be canceled in one request. */
const MAX_CANCELED = 1000;

/** A reply to a blocker or a message, which quotes it. */
export const POST_STEPS: Record<"guide" | "message" | "dismiss", Step> = {
  guide: {
    label: "Reply",
    ask: "Write your reply first.",
    isPrimary: true,
    async take({ id, by, project }, { body }) {
      await postWithKey(pathOf("guidance", { project }), { replyTo: id, directive: body });
      return `Your reply is sent to ${by}.`;
    },
  },
  message: {
    label: "Reply",
    ask: "Write your reply first.",
    isPrimary: true,
    async take({ id, by, project }, { body }) {
      await postWithKey(pathOf("messages", { project }), { replyTo: id, body });
      return `Your reply is sent to ${by}.`;
    },
  },
  dismiss: {
    label: "Dismiss",
    take: ({ id }) => post(pathOf(["posts", id, "dismiss"])).then(() => "It is dismissed."),
  },
};

export async function resume(name: string): Promise<string> {
  await post("resume", { agent: name });
  return name === ALL ? "Work goes on." : `${name} goes on.`;
}

export function stepsOf(need: Need): Record<string, Step> {
  if (need.kind === "blocker" || need.kind === "message") return POST_STEPS;
  return {
    ...taskSteps(need),
    ...cures(need),
    ...workflowSteps(need),
    ...(need.others.length > 0 && groupSteps(need)),
  };
}

function taskSteps({ id, code, hold }: Need): Record<string, Step> {
  const { approve, land, claim, done } = TASK_STEPS;
  return {
    // Code is to be read first, so the link to it is the button that stands out.
    approve: { ...approve, isPrimary: !code },
    land: { ...(hold === "branch" ? LAND_HERE : land), isPrimary: !code },
    claim: { ...done, take: (subject, given) => claim.take(subject, {}).then(() => done.take(subject, given)) },
    dismiss: {
      label: "Dismiss",
      take: () => post(pathOf(["tasks", id, "dismiss"])).then(() => `Task ${id} is dismissed.`),
    },
  };
}

function cures({ id, others, deadEnd, limit }: Need): Record<string, Step> {
  const paused = limit?.paused ?? ALL;
  return {
    resume: { label: paused === ALL ? "Resume all" : `Resume ${paused}`, isPrimary: true, take: () => resume(paused) },
    restore: {
      label: "Restore worktree",
      take: () => post(pathOf(["worktrees", id, "restore"])).then(() => `The worktree of task ${id} is back.`),
    },
    retry: {
      label: `Reopen task ${deadEnd}`,
      isPrimary: true,
      take: () => post(pathOf(["tasks", `${deadEnd}`, "reopen"])).then(() => `Task ${deadEnd} is open again.`),
    },
    drop: {
      label: "Go on without it",
      async take() {
        for (const one of [id, ...others]) await post(pathOf(["tasks", one, "depend"]), { drop: [deadEnd] });
        return `Task ${deadEnd} is no longer waited for.`;
      },
    },
  };
}

function workflowSteps({ id, commands }: Need): Record<string, Step> {
  const step = (action: string, outcome: string, body?: object) => () =>
    post(pathOf(["workflows", id, action]), body).then(() => `Workflow ${id} ${outcome}.`);
  return {
    ...(commands && {
      "workflow allow": { label: "Allow and resume", isPrimary: true, take: step("allow", "goes on", { commands }) },
    }),
    "workflow resume": { label: "Resume workflow", take: step("resume", "goes on") },
    "workflow cancel": {
      label: "Cancel workflow",
      confirm: `Cancel workflow ${id}?`,
      take: step("cancel", "is canceled"),
    },
  };
}

/** They are for the tasks that the card has shown, and for none that has joined them since. */
function groupSteps({ id, others, project }: Need): Record<string, Step> {
  const ids = [id, ...others];
  const tasks = count(ids.length, "task");
  return {
    reassign: {
      label: "Reassign all",
      needsRecipient: true,
      async take(subject, given) {
        for (const one of ids) await TASK_STEPS.reassign.take({ ...subject, id: one }, given);
        return `${tasks} are reassigned.`;
      },
    },
    cancel: {
      label: "Cancel all",
      confirm: `Cancel these ${tasks}?`,
      async take() {
        for (let from = 0; from < ids.length; from += MAX_CANCELED)
          await post(pathOf(["tasks", "cancel"], { project }), { ids: ids.slice(from, from + MAX_CANCELED) });
        return `${tasks} are canceled.`;
      },
    },
  };
}
