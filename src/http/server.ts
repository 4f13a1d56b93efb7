import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { BridgeError, messageOf, systemCodeOf } from "../base/errors.ts";
import { badInput } from "../base/input.ts";
import { quoted } from "../base/text.ts";
import { SECOND } from "../base/time.ts";
import { type Access, grantAccess, newToken } from "../context/access.ts";
import type { Context } from "../context/context.ts";
import { watchOutbox } from "../features/delivery/watch-outbox.ts";
import { checkProxy } from "../features/endpoints/proxy.ts";
import { followRemote } from "../features/remote/follow-remote.ts";
import { appFor } from "./app.ts";
import { Feed } from "./common/feed.ts";
import { type ProxyOptions, ProxyState } from "./common/proxy-state.ts";
import type { Site } from "./common/site.ts";
import { inUrl } from "./guards.ts";

export interface ServerOptions extends Pick<Site, "host" | "defaults"> {
  port: number;
  /** A token is made for it, and with `needsTicket` a ticket. */
  isForBrowser?: boolean;
  needsTicket?: boolean;
  proxy?: ProxyOptions;
}

export interface Serving extends Pick<Access, "browserToken" | "tokenFile">, Pick<Site, "ticket"> {
  url: string;
  /** Where the proxy's runs may edit files, if anywhere. */
  workspace?: string;
  /** Resolves once `signal` has been set off, and the last request has been answered. */
  stopped: Promise<void>;
}

/** For the requests in progress when it is told to stop. Those that take longer are waiting, not writing. */
const GRACE = 2 * SECOND;
/** A call of the proxy gets its reply only once its host has been stopped. */
const HOSTS_END = 5 * SECOND;

export async function serve(context: Context, options: ServerOptions, signal: AbortSignal): Promise<Serving> {
  const { host, port, defaults, isForBrowser = false } = options;
  const { store, paths, warn, isReadOnly } = context;
  const access = grantAccess(context, host, isForBrowser);
  // Couriers, git and notifiers inherit it otherwise.
  delete context.env.AGENTBRIDGE_TOKEN;
  const connection = { store, paths, warn, env: context.env };
  if (defaults.toolsets) await (await import("../mcp/offer.ts")).toolsOnOffer(connection, defaults.toolsets);
  const feed = new Feed(connection);
  const ticket = options.needsTicket ? newToken() : undefined;
  const proxy = options.proxy && new ProxyState(options.proxy, signal);
  const workspace = proxy && checkProxy(context);
  const app = appFor({ connection, access, feed, host, isReadOnly, defaults, ticket, proxy });

  const server = createServer(getRequestListener(app.fetch)).listen(port, host);
  await once(server, "listening").catch((error) => Promise.reject(cannotListen(error, options)));
  // Such as running out of file handles, which passes.
  server.on("error", (error) => warn(`A connection was not accepted: ${messageOf(error)}`));

  const stop = async () => {
    const tending = isReadOnly
      ? []
      : [watchOutbox(connection, signal), followRemote(connection, { signal, isPatient: true })];
    await Promise.all([feed.follow(signal), ...tending]);
    const timer = setTimeout(() => server.closeAllConnections(), proxy ? GRACE + HOSTS_END : GRACE);
    await proxy?.allEnded();
    await once(server.close(), "close");
    clearTimeout(timer);
  };
  const name = host === "0.0.0.0" || host === "::" ? "localhost" : inUrl(host);
  return {
    ...access,
    ticket,
    workspace,
    url: `http://${name}:${(server.address() as AddressInfo).port}`,
    stopped: stop(),
  };
}

function cannotListen(error: unknown, { host, port }: ServerOptions): BridgeError {
  const code = systemCodeOf(error);
  if (code === "EADDRINUSE" || code === "EACCES") {
    const problem = code === "EACCES" ? "needs more rights than you have" : "is in use";
    return new BridgeError("CONFLICT", `Port ${port} ${problem}.`, "Choose another with --port; 0 takes any free one.");
  }
  return badInput(
    `${quoted(host, 100)} is no address of this machine (${code ?? messageOf(error)}).`,
    "Correct --host.",
  );
}
