import { badInput } from "../base/input.ts";
import { addEndpoint, type EndpointRequest, listEndpoints, removeEndpoint } from "../features/endpoints/endpoints.ts";
import { endpointAddedReply, endpointRemovedReply, endpointsReply } from "../features/endpoints/replies.ts";
import type { Call } from "./command.ts";

export type EndpointOptions = Omit<EndpointRequest, "name" | "url">;

const FORMS: Record<string, string> = { list: "list", add: "add NAME URL --model MODEL", remove: "remove NAME" };

export function runEndpoint({ args: [action = "list", name, url], options, answer }: Call<EndpointOptions>) {
  const { model, api, keyVariable, harness } = options;
  const isBare = [url, model, api, keyVariable, harness].every((value) => value === undefined);
  if (action === "add" && name !== undefined && url !== undefined) {
    return answer(async (context) => endpointAddedReply(await addEndpoint(context, { ...options, name, url })));
  }
  if (action === "remove" && name !== undefined && isBare) {
    return answer(async (context) => endpointRemovedReply(await removeEndpoint(context, name)));
  }
  if (action === "list" && name === undefined && isBare) {
    return answer(async (context) => endpointsReply(listEndpoints(context)));
  }
  const problem =
    action === "add" ? "needs a name and an address" : `takes ${action === "list" ? "nothing more" : "just a name"}`;
  throw badInput(`endpoint ${action} ${problem}.`, `Run \`agentbridge endpoint ${FORMS[action]}\`.`);
}
