import { BridgeError } from "../base/errors.ts";
import { checkAgentName, checkLabel, slug } from "../base/input.ts";
import { HUMAN } from "../base/names.ts";
import { DAY } from "../base/time.ts";
import type { Board, Session, SessionFacts } from "../board/model/board.ts";
import { lastSeen } from "../board/model/presence.ts";
import { type Actor, LEVELS, type Level } from "../board/model/task.ts";
import type { BoardView } from "../board/model/view.ts";
import { argumentsOf, hasTerminal, starterOfHook } from "../hosts/common/ancestors.ts";
import type { Host } from "../hosts/common/host.ts";
import { HOSTS, NAME_VARIABLES } from "../hosts/registry.ts";
import { hintedAgent, UNWIRED } from "../hosts/unwired.ts";
import { ancestors } from "../platform/ancestors.ts";
import type { Env } from "../settings/paths.ts";
import type { WiredHosts } from "../settings/wired-hosts.ts";

/** What a face knows about who is calling. */
export interface Credentials {
  via: Exclude<SessionFacts["via"], "launch">;
  /** The `--as` flag. */
  as?: string;
  /** The host and its session id, where a hook's argument or an MCP client has said so. */
  host?: Host;
  hostSession?: string;
  isNewWindow?: boolean;
  /** For the hook with which a session starts or is resumed. */
  isStart?: boolean;
  /** For a hook that is not about a call to the board: whether its host was started for one answer. */
  isOneOff?(): boolean;
  /** An MCP client's own title. Over HTTP it is set, if only to nothing, for every MCP call. */
  client?: string;
}

export interface Caller {
  actor: Actor;
  via: Credentials["via"];
  /** Where the name came from. */
  source: "flag" | "join" | "environment" | "launcher" | "setup" | "host" | "client" | "default";
  host?: Host;
  hostSession?: string;
  pid?: number;
  serverPid?: number;
  /** The other hosts whose markers it has inherited. */
  within: string[];
  /** Set inside a run that we launched: the level that it runs at. */
  runLevel?: Level;
  /** The hook of a one-off that has nothing to do with the board. It hears nothing, and is no session. */
  isBystander?: boolean;
}

export function identify(credentials: Credentials, env: Env, view: BoardView, wired: WiredHosts): Caller {
  const { board } = view;
  const { via } = credentials;
  if (via === "http") return remoteCaller(credentials, wired);
  const isLaunched = Boolean(env.AGENTBRIDGE_RUN_HOST);
  // An agent that the settings define may well be one of those that we do not wire, under a name of the user's.
  const marked = [...HOSTS, ...(isLaunched ? [] : UNWIRED)].filter((host) => host.marks?.(env));
  const isPlainCommand = via === "cli" && marked.length === 0 && !isLaunched;
  const host = credentials.host ?? (isPlainCommand ? unmarkedAgent(env, wired) : innermost(marked, env, board));
  const outer = marked.filter((other) => other !== host);
  const hostSession = checkLabel(credentials.hostSession ?? (host && sessionIn(env, host)), "session id");
  // Claude Code tells its MCP server no process id, but is its parent.
  const pid = host?.pidVariable
    ? via === "mcp"
      ? process.ppid
      : Number(env[host.pidVariable]) || undefined
    : undefined;

  const flagName = credentials.as === undefined ? undefined : checkAgentName(credentials.as);
  const variable = NAME_VARIABLES.find((name) => env[name]);
  const envName = variable && checkAgentName(env[variable] ?? "", `name (it is in ${variable})`);
  // A name in the environment was meant for one host. Another that runs inside it is itself.
  const isInherited = isLaunched
    ? flagName !== envName && isNestedInRun(host, hostSession, env, board)
    : host !== undefined &&
      envName !== undefined &&
      outer.some((other) => recordedSession(other, env, board)?.name === envName);

  const envSession = isInherited ? undefined : checkLabel(env.AGENTBRIDGE_SESSION || undefined, "AGENTBRIDGE_SESSION");
  const session = envSession ?? (host && sessionOf({ host, hostSession, pid }, credentials, view));
  const known = board.sessions.get(session ?? "");

  const isOwnClient = via === "mcp" && (host ? UNWIRED.includes(host) : marked.length === 0);
  const names: [string | undefined, Caller["source"]][] = [
    [flagName, "flag"],
    [known?.joined && known.name, "join"],
    [isInherited ? undefined : envName, isLaunched ? "launcher" : "environment"],
    [host && wired[host.name]?.name, "setup"],
    [isOwnClient ? undefined : host?.name, "host"],
    [isOwnClient ? (slug(credentials.client ?? "") ?? host?.name ?? "mcp-client") : undefined, "client"],
  ];
  const [name = HUMAN, source] = names.find(([candidate]) => candidate) ?? [undefined, "default"];
  if (source === "default" && marked.length > 0) throw ambiguous(marked);
  if (source === "client") checkAgentName(name);
  if (name === HUMAN && (via !== "cli" || host || marked.length > 0 || isLaunched)) throw notThePerson();

  // A script can resume the conversation of a window that is open, but has another process.
  const hasUsedTheBoard = known && !known.ended && !(known.via === "hook" && known.pid && pid && known.pid !== pid);
  const isNamed = () =>
    source === "flag" ||
    source === "launcher" ||
    (source === "environment" && !isInsideSessionOf(name, host, env, board));

  return {
    actor: session ? { name, session } : { name },
    via,
    source,
    host,
    hostSession,
    ...(via === "hook" && host?.sharedServer ? processOfTurns(host, known, credentials, view) : { pid }),
    within: outer.map((other) => other.name),
    runLevel: isLaunched ? (LEVELS.find((level) => level === env.AGENTBRIDGE_PERMISSIONS) ?? "read-only") : undefined,
    isBystander: credentials.isOneOff && !hasUsedTheBoard && !isNamed() && credentials.isOneOff(),
  };
}

/** The process that has started a hook. Looking takes time, so the one on the board stands for as long as it can be right. */
function processOfTurns(
  host: Host,
  known: Session | undefined,
  { isStart }: Credentials,
  { presence }: BoardView,
): Pick<Caller, "pid" | "serverPid"> {
  if (!isStart && known?.via === "hook" && !known.ended) {
    const { pid, serverPid, pidSpace } = known;
    if (!presence.hasExited({ pid: pid ?? serverPid, pidSpace })) return { pid, serverPid };
  }
  const { pid, args = [] } = starterOfHook(host) ?? {};
  return args.some((arg) => arg === host.sharedServer) ? { serverPid: pid } : { pid };
}

/** The agent that a command runs in, although no host's own marker says so. */
function unmarkedAgent(env: Env, wired: WiredHosts): Host | undefined {
  const name = hintedAgent(env);
  if (name) return { name };
  const silent = HOSTS.filter((host) => host.isUnmarked && wired[host.name]);
  if (silent.length === 0) return undefined;
  for (const { words } of ancestors()) {
    const host = silent.find((candidate) => argumentsOf(candidate, words));
    if (host) return host.isEditor && hasTerminal() ? undefined : host;
  }
  return undefined;
}

/** A window passes its name on to all that it runs, such as a commit hook that asks the same host for a message. */
function isInsideSessionOf(name: string, host: Host | undefined, env: Env, board: Board): boolean {
  // Codex gives a hook no id of its own, so one that is there has been inherited.
  if (host && !host.pidVariable) return recordedSession(host, env, board)?.name === name;
  const own = Number(env[host?.pidVariable ?? ""]);
  const windows = [...board.sessions.values()].filter((one) => one.name === name && !one.ended && one.pid !== own);
  return windows.some(({ pid }) => pid) && [...ancestors()].some(({ pid }) => windows.some((one) => one.pid === pid));
}

function sessionIn(env: Env, { parentSession, sessionVariable }: Host): string | undefined {
  return env[parentSession?.variable ?? ""] || env[sessionVariable ?? ""] || undefined;
}

/**
 * The server's environment says nothing about it. It has no session either: some clients connect anew for each call,
 * and could never finish what they had claimed.
 */
function remoteCaller({ as, host, client }: Credentials, wired: WiredHosts): Caller {
  const ofClient = host ? (wired[host.name]?.name ?? host.name) : (slug(client ?? "") ?? "mcp-client");
  const name = checkAgentName(as ?? ofClient);
  if (name === HUMAN && client !== undefined) throw notThePerson();
  return { actor: { name }, via: "http", source: as === undefined ? "client" : "flag", within: [] };
}

function notThePerson(): BridgeError {
  return new BridgeError(
    "NOT_ALLOWED",
    "An agent's session cannot act as human.",
    "Use the agent's own name, or ask the person to run the command in their own terminal.",
  );
}

/** Hosts pass their markers on to each other, so with two sets only what their hooks saw can tell which is inside. */
function innermost(marked: Host[], env: Env, board: Board): Host | undefined {
  if (marked.length <= 1) return marked[0];
  const isInside = (inner: Host, outer: Host): boolean => {
    if (outer.name === env.AGENTBRIDGE_RUN_HOST) return true;
    const [ofInner, ofOuter] = [inner, outer].map((host) => recordedSession(host, env, board));
    return ofInner
      ? (ofInner.within?.includes(outer.name) ?? false)
      : ofOuter !== undefined && !ofOuter.within?.includes(inner.name);
  };
  const candidates = marked.filter((host) => marked.every((other) => other === host || isInside(host, other)));
  return candidates.length === 1 ? candidates[0] : undefined;
}

function ambiguous(marked: Host[]): BridgeError {
  const names = marked.map(({ name }) => name);
  return new BridgeError(
    "AMBIGUOUS",
    `This command runs inside both ${names.join(" and ")}, and no hook has recorded which started the other.`,
    `Say who you are: add ${names.map((name) => `--as ${name}`).join(" or ")}.`,
  );
}

function isNestedInRun(host: Host | undefined, hostSession: string | undefined, env: Env, board: Board): boolean {
  if (!host) return false;
  const conversation = board.runs.get(env.AGENTBRIDGE_SESSION ?? "")?.conversation;
  return host.name !== env.AGENTBRIDGE_RUN_HOST || Boolean(conversation && hostSession && conversation !== hostSession);
}

function recordedSession(host: Host, env: Env, board: Board): Session | undefined {
  const session = sessionKnownAs(sessionIn(env, host) ?? "", board);
  return session?.via === "hook" ? session : undefined;
}

function sessionKnownAs(id: string, { sessions }: Board): Session | undefined {
  return sessions.get(id) ?? [...sessions.values()].find(({ aliases }) => aliases?.includes(id));
}

/** Claude Code's `/clear` gives the same window a new id, and some hosts give none: the process tells whose call it is. */
function sessionOf(
  window: { host: Host; hostSession?: string; pid?: number },
  { via, isNewWindow }: Credentials,
  view: BoardView,
): string | undefined {
  const { board } = view;
  const { host, hostSession, pid } = window;
  const known = sessionKnownAs(hostSession ?? "", board);
  // `/resume` brings back the id of a session that has ended, but the window is still this one.
  if ((known && !known.ended) || pid === undefined || isNewWindow) return known?.id ?? hostSession;
  const isRecent = ({ id, name }: Session) => view.now - lastSeen({ name, session: id }, view) < DAY;
  const sameProcess = [...board.sessions.values()]
    .filter((session) => session.host === host.name && session.pid === pid && !session.ended)
    // Process ids come round again. And one host starts only one server of ours, so a second is another session's.
    .filter((session) => isRecent(session) && !(via === "mcp" && session.via === "mcp"));
  return sameProcess.at(-1)?.id ?? known?.id ?? hostSession;
}
