// From what the user has typed to the settings of a connection.
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { badInput, slug } from "../../base/input.ts";
import { quoted } from "../../base/text.ts";
import { expandHome, type Paths } from "../../settings/paths.ts";
import type { RemoteSettings } from "../../store/remote/settings.ts";
import { uniqueId } from "../../system/files.ts";

const FILES = { creds: "--creds", nkey: "--nkey", tlsCa: "--tls-ca", tlsCert: "--tls-cert", tlsKey: "--tls-key" };
const MAX_SERVERS = 10;

export interface ConnectRequest extends Pick<RemoteSettings, keyof typeof FILES> {
  /** With commas between those of a cluster. Without it, the settings stay as they are. */
  url?: string;
  team?: string;
  replicas?: number;
  setAside?: boolean;
}

export function settingsFor(request: ConnectRequest, known: RemoteSettings | undefined, paths: Paths): RemoteSettings {
  const base = request.url === undefined ? known : addressesIn(request.url);
  if (!base)
    throw badInput("connect needs the server's address.", "Run `agentbridge remote connect nats://HOST:4222`.");
  const team = request.team?.toLowerCase() ?? known?.team ?? "default";
  if (!/^[a-z\d][a-z\d_-]{0,39}$/.test(team))
    throw badInput(`${quoted(team, 60)} cannot be a team's name.`, "Use up to 40 letters, digits, - and _.");
  const settings: RemoteSettings = { ...base, team, machine: machineName(paths), data: paths.data };
  for (const [key, flag] of Object.entries(FILES) as [keyof typeof FILES, string][]) {
    const typed = request[key];
    if (typed === undefined) continue;
    const path = expandHome(typed, paths.home);
    if (!statSync(path, { throwIfNoEntry: false })?.isFile())
      throw badInput(`${flag} names no file.`, "Give it the path of one. Only the path is stored.");
    settings[key] = path;
  }
  if ((settings.tlsCert === undefined) !== (settings.tlsKey === undefined))
    throw badInput("--tls-cert and --tls-key go together.", "Give both.");
  return settings;
}

/** An address may hold a password, and so is in no message. */
function addressesIn(list: string): Pick<RemoteSettings, "servers" | "user" | "password" | "token"> {
  const urls = list.split(",").map((item) => {
    const address = item.includes("://") ? item.trim() : `nats://${item.trim()}`;
    const isUsable = /^(nats|tls):\/\/[^/?#]+\/?$/i.test(address) && address.length <= 2000 && canDecode(address);
    if (isUsable && URL.canParse(address)) return new URL(address);
    throw badInput(
      "That is not the address of a NATS server.",
      "Write it like nats://host:4222 or tls://user:password@host:4222, with commas between those of a cluster.",
    );
  });
  if (urls.length > MAX_SERVERS) throw badInput(`The limit is ${MAX_SERVERS} servers.`, "Name fewer.");
  const servers = urls.map(({ protocol, host }) => `${protocol}//${host}`);
  const { username = "", password = "" } = urls.find(({ username }) => username) ?? {};
  const [user, secret] = [username, password].map(decodeURIComponent);
  return secret ? { servers, user, password: secret } : { servers, token: user || undefined };
}

function canDecode(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}

/** It outlasts a `disconnect`, so that this machine knows its own commits when it comes back. */
function machineName({ trusted }: Paths): string {
  const path = join(trusted, "machine");
  const stored = existsSync(path) ? readFileSync(path, "utf8").trim() : "";
  if (/^[\w.-]{2,64}$/.test(stored)) return stored;
  const name = `${slug(hostname().split(".")[0] ?? "")?.slice(0, 24) ?? "machine"}-${uniqueId().slice(-4)}`;
  writeFileSync(path, `${name}\n`);
  return name;
}
