import { BridgeError, messageOf } from "../../base/errors.ts";
import type { RemoteSettings } from "./settings.ts";

/** How long a server may go without an answer. Electing a new leader takes up to about ten seconds. */
export const PATIENCE_SECONDS = 20;

const IN_A_SANDBOX = "In a sandbox with no network, use the agentbridge MCP tools, whose server runs outside it.";

export function cannotConnect({ servers }: RemoteSettings, error: unknown): BridgeError {
  const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error).replace(/\.$/, "");
  const isRefused = /authoriz|authentic|certificate|tls|ssl|ENOENT|nkey|creds/i.test(cause);
  return new BridgeError(
    "STORE_UNAVAILABLE",
    `Cannot connect to ${servers.join(", ")} (${cause}). Nothing was stored.`,
    isRefused
      ? "Run `agentbridge remote connect` with the right credentials and certificates."
      : `Repeat it once the server can be reached; reading works meanwhile. ${IN_A_SANDBOX}`,
  );
}

/** Whether the server has said no, and would again. */
export function isRefusal(error: unknown): boolean {
  return /permissions violation|non-clustered|resource limits|maximum .*exceeded|max bytes|overlap/i.test(
    messageOf(error),
  );
}

export function refused({ team }: RemoteSettings, error: unknown): BridgeError {
  return new BridgeError(
    "STORE_UNAVAILABLE",
    `The NATS server has refused a request of the team ${team} (${messageOf(error)}). Nothing was stored.`,
    "Check the user's permissions, the account's limits and --replicas against docs/remote.md.",
  );
}

export function streamGone({ team }: RemoteSettings): BridgeError {
  return new BridgeError(
    "STORE_UNAVAILABLE",
    `The NATS server no longer has the stream of the team ${team}, which \`agentbridge remote connect\` publishes again. Nothing was stored.`,
    "Run it first on the machine that has the most entries. `agentbridge remote status` shows how many each has.",
  );
}

export function noQuorum({ team }: RemoteSettings, error: unknown): BridgeError {
  return new BridgeError(
    "STORE_UNAVAILABLE",
    `${silence(team, error)} Nothing was stored.`,
    "Repeat it once most of the NATS servers are up, with JetStream on. `agentbridge remote status` shows them.",
  );
}

export function unconfirmed({ team }: RemoteSettings, error: unknown, advice: string): BridgeError {
  return new BridgeError("MAYBE_STORED", `${silence(team, error)} The change was sent, and may be stored.`, advice);
}

function silence(team: string, error: unknown): string {
  return `The team ${team} has not answered for ${PATIENCE_SECONDS} seconds (${messageOf(error)}).`;
}

/** `how` completes "This replica …". */
export function diverged(how: string): BridgeError {
  return new BridgeError(
    "DIVERGED",
    `This replica ${how}. It has stopped, and is kept as it is. Nothing was stored.`,
    "Run `agentbridge remote connect`, which mends that or says how to.",
  );
}
