import { firstFew, quoted } from "../../base/text.ts";
import type { Provider } from "../../features/team/providers.ts";
import type { Chat } from "./chat.ts";
import { badRequest, Failure } from "./failure.ts";

/** Hosts do not list their models, so beside each agent there is only the one that the settings name. */
export function modelIds(agents: Provider[]): string[] {
  return agents.flatMap(({ name, model, features }) =>
    model && features.includes("model") ? [name, `${name}/${model}`] : name,
  );
}

/** `id` is `agent` or `agent/model`. A model's own name may have slashes. */
export function findModel(id: string, agents: Provider[]): { agent: Provider; model?: string } {
  const [name = "", model] = id.split(/\/(.*)/s);
  const agent = agents.find((one) => one.name === name.toLowerCase());
  const notFound = (why: string) =>
    new Failure(404, `There is no model ${quoted(id, 200)}. ${why}`, { code: "model_not_found", param: "model" });
  if (!agent || model === "") {
    const names = firstFew(agents, 20, (one) => one.name) || "none";
    throw notFound(`Name one as AGENT or AGENT/MODEL. The agents: ${names}.`);
  }
  if (model && agent.lacks.model) throw notFound(`${agent.name} takes no model. ${agent.lacks.model}`);
  return { agent, model };
}

/** A run would refuse this too, but in the words of the command line. */
export function checkAbilities({ turns }: Chat, { name, lacks }: Provider): void {
  if (lacks.images && turns.some(({ parts }) => parts.some((part) => typeof part !== "string"))) {
    throw badRequest(`${name} takes no images. Leave them out, or ask another agent.`, "messages");
  }
}
