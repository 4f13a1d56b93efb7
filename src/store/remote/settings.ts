import { readFileSync } from "node:fs";
import { BridgeError, messageOf } from "../../base/errors.ts";

/** `remote.json`, beside `config.json`. */
export interface RemoteSettings {
  /** Without their credentials. */
  servers: string[];
  team: string;
  /** This one's name, which no other in the team has. */
  machine: string;
  /** The data folder that is the replica. */
  data: string;
  user?: string;
  password?: string;
  token?: string;
  /** Paths of files. */
  creds?: string;
  nkey?: string;
  tlsCa?: string;
  tlsCert?: string;
  tlsKey?: string;
}

export function readRemoteSettings(path: string, dataFolder: string): RemoteSettings {
  let problem = "names another data folder";
  try {
    const settings: RemoteSettings = JSON.parse(readFileSync(path, "utf8"));
    const words = [settings.team, settings.machine, settings.servers[0]];
    if (!words.every((word) => typeof word === "string")) problem = "is not whole";
    else if (settings.data === dataFolder) return settings;
  } catch (error) {
    // A parser's message would quote the file, password and all.
    problem = `cannot be read (${error instanceof SyntaxError ? "it is not JSON" : messageOf(error)})`;
  }
  throw new BridgeError(
    "BAD_CONFIG",
    `${dataFolder} is a replica of a team's board, but ${path} ${problem}. Nothing was stored.`,
    "Run `agentbridge remote connect URL` again, or `agentbridge remote disconnect`.",
  );
}
