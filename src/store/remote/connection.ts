import { readFileSync } from "node:fs";
import { checkServerIdentity, type PeerCertificate } from "node:tls";
import { connect, credsAuthenticator, type NatsConnection, nkeyAuthenticator } from "@nats-io/transport-node";
import { cannotConnect } from "./failures.ts";
import type { RemoteSettings } from "./settings.ts";

/** For each server in turn. */
const CONNECT_MS = 4000;

/** Fails at once if no server answers. A connection that is lost later is made again, for as long as it is open. */
export async function connectTo(settings: RemoteSettings): Promise<NatsConnection> {
  const { servers, machine, user, password, token, creds, nkey, tlsCa, tlsCert, tlsKey } = settings;
  const needsTls = tlsCa ?? tlsCert ?? servers.some((server) => server.startsWith("tls:"));
  const tls = { caFile: tlsCa, certFile: tlsCert, keyFile: tlsKey, checkServerIdentity: identityCheck(servers) };
  try {
    return await connect({
      ...{ servers, name: `agentbridge ${machine}`, user, pass: password, token },
      authenticator: creds
        ? credsAuthenticator(readFileSync(creds))
        : nkey
          ? nkeyAuthenticator(Buffer.from(readFileSync(nkey, "utf8").trim()))
          : undefined,
      tls: needsTls ? tls : undefined,
      // The credentials go only to the addresses that the user has named.
      ignoreClusterUpdates: true,
      timeout: CONNECT_MS,
      maxReconnectAttempts: -1,
      reconnectTimeWait: 500,
      // A laptop that has slept has a connection that is dead, but not closed.
      pingInterval: 5000,
    });
  } catch (error) {
    throw cannotConnect(settings, error);
  }
}

/** For a server that is named by its IP address, the library would have Node look for "localhost" in the certificate. */
function identityCheck(servers: string[]) {
  const hosts = servers.map((server) => new URL(server).hostname.replace(/^\[|\]$/g, ""));
  return (name: string, certificate: PeerCertificate): Error | undefined => {
    const faults = (name === "localhost" ? hosts : [name]).map((host) => checkServerIdentity(host, certificate));
    return faults.every(Boolean) ? faults[0] : undefined;
  };
}
