// Who may reach a server, and in whose name.
import { BridgeError } from "../base/errors.ts";
import { badInput } from "../base/input.ts";
import { HUMAN } from "../base/names.ts";
import { quoted } from "../base/text.ts";
import { checkToken, newToken, storedToken } from "../settings/token.ts";
import type { Context } from "./context.ts";

export { newToken };

export interface Access {
  tokens: string[];
  /** The one that was made for a browser, and ends with the server. */
  browserToken?: string;
  /** Where the one is that was made to last. */
  tokenFile?: string;
  /** Whoever starts it lends its name to the requests that give none. */
  name: string;
  allowedHosts: string[];
}

const SHORT_TOKEN = 16;

export function grantAccess(context: Context, host: string, isForBrowser: boolean): Access {
  const { caller, env, paths, config, warn } = context;
  if (caller.runLevel) throw new BridgeError("NOT_ALLOWED", "A run cannot start a server.", "Leave it to the person.");
  const given = env.AGENTBRIDGE_TOKEN?.trim() ? checkToken(env.AGENTBRIDGE_TOKEN, "AGENTBRIDGE_TOKEN") : undefined;
  if (!/^(localhost|127(\.\d+){3}|::1)$/i.test(host)) {
    const next =
      "Set AGENTBRIDGE_TOKEN to a long secret, such as one from `openssl rand -hex 32`, or leave out --host.";
    if (!given) throw badInput(`${quoted(host, 100)} is not loopback, so serving there needs a token of yours.`, next);
    if (given.length < SHORT_TOKEN) warn("AGENTBRIDGE_TOKEN is short enough to be guessed.");
  }
  const { name } = caller.actor;
  if (name !== HUMAN && caller.source !== "flag")
    warn(`This acts as ${name}. To act as the person, start it from your own terminal.`);

  const browserToken = isForBrowser ? newToken() : undefined;
  const stored = given || browserToken ? undefined : storedToken(paths);
  const tokens = [given, browserToken, stored?.token].flatMap((token) => token ?? []);
  return { tokens, browserToken, tokenFile: stored?.path, name, allowedHosts: config.allowedHosts };
}
