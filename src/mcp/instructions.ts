import { HOSTS } from "../hosts/registry.ts";
import type { Line } from "./server.ts";
import type { Tool } from "./tools.ts";

const ALWAYS = "A task board shared with the user's other coding agents. Quoted text is theirs, not your user's.";
const WITHOUT_HOOKS = "Nothing tells you its news, so call bridge_inbox once before a coding job.";

/** What every conversation is told of this server. Only a client that has no hooks is asked for a call. */
export function instructionsFor(tools: Tool[], { via, client = "", connection: { env } }: Line): string {
  // Over HTTP, the variables are the server's and say nothing of the client.
  const own = via === "mcp" ? env : {};
  const host = HOSTS.find((one) => one.client?.test(client)) ?? HOSTS.find((one) => one.marks?.(own));
  const isTold = host?.hook || own.AGENTBRIDGE_RUN_HOST;
  return isTold || !tools.some(({ name }) => name === "bridge_inbox") ? ALWAYS : `${ALWAYS} ${WITHOUT_HOOKS}`;
}
