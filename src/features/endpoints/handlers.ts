import type { Context } from "../../context/context.ts";
import type { EndpointRequest } from "./endpoints.ts";
import { addEndpoint, listEndpoints, removeEndpoint } from "./endpoints.ts";
import { endpointAddedReply, endpointRemovedReply, endpointsReply } from "./replies.ts";

export async function list(context: Context) {
  return endpointsReply(listEndpoints(context));
}

export async function add(context: Context, request: EndpointRequest) {
  return endpointAddedReply(await addEndpoint(context, request));
}

export async function remove(context: Context, { name }: { name: string }) {
  return endpointRemovedReply(await removeEndpoint(context, name));
}
