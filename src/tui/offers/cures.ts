// What cures a need, where that is more than a step of one task. Each acts on the tasks that were on the screen.
import { namedTasks } from "../../board/inbox/dependencies.ts";
import type { Context } from "../../context/context.ts";
import { inProjectOf } from "../../context/project-of.ts";
import type { Need } from "../../features/needs/needs.ts";
import { change } from "../../features/tasks/change.ts";
import { callVerb, confirming, type Offer, sentences, textField } from "./offer.ts";
import { resumeOffer } from "./team.ts";

/** `others` are the tasks beside its own that the keys act on. */
export async function cureOffers(need: Need, others: string[], context: Context): Promise<Offer[]> {
  const { item, task, actions, deadEnd = "", limit } = need;
  const ids = [item.id, ...others];
  const tasks = namedTasks(ids);
  const there = (everywhere: Context) => inProjectOf(everywhere, item.id);
  const call = async (verb: string, everywhere: Context, args: object) =>
    callVerb(verb, await there(everywhere), { wake: true, ...args });
  const workflow = (verb: string, outcome: string, args?: object) => async (everywhere: Context) => {
    await call(`workflow ${verb}`, everywhere, { id: item.id, ...args });
    return `Workflow ${item.id} ${outcome}.`;
  };
  const commands =
    task && actions.includes("workflow allow")
      ? (await import("../../features/workflows/commands.ts")).commandsOf(task, context)
      : undefined;

  const cures: Partial<Record<Need["actions"][number], Offer | false>> = {
    resume: resumeOffer(limit?.paused),
    retry: confirming("o", `reopen ${deadEnd}`, `Reopen task ${deadEnd}?`, async (everywhere) => {
      await change(await inProjectOf(everywhere, deadEnd), { action: "reopen", id: deadEnd, wake: true });
      return `Task ${deadEnd} is open again.`;
    }),
    drop: confirming("D", `drop ${deadEnd}`, `Let ${tasks} go on without task ${deadEnd}?`, async (everywhere) => {
      for (const id of ids) await call("depend", everywhere, { id, drop: [deadEnd] });
      return `Task ${deadEnd} no longer holds up ${tasks}.`;
    }),
    reassign: others.length > 0 && {
      ...{ key: "r", verb: "reassign all", title: `Reassign ${tasks}` },
      fields: [{ name: "to", label: "To", isName: true, isRequired: true }],
      async submit({ to }, everywhere) {
        for (const id of ids) await change(await there(everywhere), { action: "reassign", id, to, wake: true });
        return `Reassigned ${tasks} to ${to}.`;
      },
    },
    cancel: others.length > 0 && {
      ...{ key: "x", verb: "cancel all", title: `Cancel ${tasks}?`, fields: [textField("Why", "optional")] },
      submit: async ({ body }, everywhere) =>
        sentences(await call("cancel", everywhere, { id: item.id, others, body: body || undefined })),
    },
    "workflow allow": commands !== undefined && {
      ...confirming("y", "allow", `Let workflow ${item.id} run these?`, workflow("allow", "goes on", { commands })),
      text: commands.join("\n"),
    },
    "workflow resume": confirming("o", "resume", `Resume workflow ${item.id}?`, workflow("resume", "goes on")),
    "workflow cancel": confirming("x", "cancel", `Cancel workflow ${item.id}?`, workflow("cancel", "is canceled")),
  };
  return actions.flatMap((action) => cures[action] || []);
}
