import { setTimeout as delay } from "node:timers/promises";
import { type ClientContext, RequestError } from "@agentclientprotocol/sdk/unstable";
import { textAt } from "../common/host.ts";
import { listAt } from "../launch/stream.ts";
import { Refusal } from "./refusal.ts";

/**
 * The methods that take up a login which the person has already, each with the command that makes one. An agent that
 * offers one opens no session before it. Any other method could replace the person's login, and is left alone.
 */
const STORED_LOGINS: Record<string, string> = { cursor_login: "cursor-agent login" };
/** Without a stored login it may wait for somebody to log in through a browser. */
const PATIENCE_MS = 30_000;

export async function takeUpLogin(agent: ClientContext, hello: unknown): Promise<void> {
  const offered = listAt(hello, "authMethods").map((method) => textAt(method, "id"));
  const [methodId, command] = Object.entries(STORED_LOGINS).find(([id]) => offered.includes(id)) ?? [];
  if (!methodId) return;
  const problem = await Promise.race([
    agent.request("authenticate", { methodId }).then(
      () => undefined,
      (error) => (error instanceof RequestError ? error.message : Promise.reject(error)),
    ),
    delay(PATIENCE_MS, `no answer in ${PATIENCE_MS / 1000} s`, { ref: false }),
  ]);
  if (problem !== undefined)
    throw new Refusal("NOT_LOGGED_IN", `It is not logged in (${problem}). Run \`${command}\`.`);
}
