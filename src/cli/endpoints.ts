import { badInput } from "../board/input.ts";
import { addEndpoint, type EndpointRequest, listEndpoints, removeEndpoint } from "../operations/endpoints.ts";
import { endpointAddedReply, endpointRemovedReply, endpointsReply } from "../present/endpoints.ts";
import type { Call } from "./command.ts";

export type EndpointOptions = Omit<EndpointRequest, "name" | "url">;

const FORMS: Record<string, string> = { list: "list", add: "add NAME URL --model MODEL", remove: "remove NAME" };

export function runEndpoint({ args: [action = "list", name, url], options, answer }: Call<EndpointOptions>) {
  const { model, api, keyVariable, harness } = options;
  const isBare = [url, model, api, keyVariable, harness].every((value) => value === undefined);
  if (action === "add" && name !== undefined && url !== undefined) {
    return answer(async (bridge) => endpointAddedReply(await addEndpoint(bridge, { ...options, name, url })));
  }
  if (action === "remove" && name !== undefined && isBare) {
    return answer(async (bridge) => endpointRemovedReply(await removeEndpoint(bridge, name)));
  }
  if (action === "list" && name === undefined && isBare) {
    return answer(async (bridge) => endpointsReply(listEndpoints(bridge)));
  }
  const problem =
    action === "add" ? "needs a name and an address" : `takes ${action === "list" ? "nothing more" : "just a name"}`;
  throw badInput(`endpoint ${action} ${problem}.`, `Run \`agentbridge endpoint ${FORMS[action]}\`.`);
}
