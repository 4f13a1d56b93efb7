// The answers to what a run asks for. Each names the request that its form shows whole.
import type { Task } from "../../board/model/task.ts";
import { runAskingFor } from "../../board/runs/requests.ts";
import type { Context } from "../../context/context.ts";
import { inProjectOf } from "../../context/project-of.ts";
import { requestOf, requestText } from "../../features/items/requests.ts";
import { type Offer, sentences, textField } from "./offer.ts";

const settle = () => import("../../features/requests/settle.ts");

export function requestOffers(task: Task, context: Context): Offer[] {
  const request = runAskingFor(task, context.store.state) && requestOf(task, context);
  if (!request) return [];
  const named = { id: task.id, request: request.id };
  const allowing = (always: boolean): Offer => ({
    key: always ? "A" : "y",
    verb: always ? "always" : "allow",
    title: always ? "Allow this command from now on, in this project?" : "Allow this once, outside any sandbox?",
    text: requestText(request),
    fields: [],
    submit: async (_, everywhere) =>
      sentences(await (await settle()).allow(await inProjectOf(everywhere, task.id), { ...named, always })),
  });
  const denying: Offer = {
    key: "n",
    verb: "deny",
    title: `Deny request ${request.id.slice(0, 8)} of task ${task.id}`,
    fields: [textField("Why", "optional; the agent is told")],
    submit: async ({ body }, everywhere) =>
      sentences(await (await settle()).deny(await inProjectOf(everywhere, task.id), { ...named, body })),
  };
  return [allowing(false), ...(request.kind === "command" ? [allowing(true)] : []), denying];
}
