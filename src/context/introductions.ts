import { BridgeError } from "../base/errors.ts";
import { checkAgentName, didYouMean } from "../base/input.ts";
import { HUMAN } from "../base/names.ts";
import type { Project, SessionFacts } from "../board/model/board.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { HOSTS } from "../hosts/registry.ts";
import { isRunning, pidSpace } from "../platform/process.ts";
import { OLLAMA } from "../settings/config.ts";
import type { Context } from "./context.ts";
import { newsOfProject } from "./follow-repository.ts";
import { projectAt } from "./locate.ts";

const MAX_ALIASES = 20;

/** What the board does not know yet about the caller: its name, its project and its session. */
export function introductions(context: Context): BoardEvent[] {
  const { store, caller, location } = context;
  const board = store.state;
  const events: BoardEvent[] = [];
  if (isStranger(caller.actor.name, context)) events.push({ type: "agent.added", name: caller.actor.name });
  const project = projectAt(location, board);
  events.push(...newsOfProject(location, board));

  const { session } = caller.actor;
  const isRun = caller.runLevel !== undefined && session === context.env.AGENTBRIDGE_SESSION;
  if (session === undefined || isRun) return events;
  const facts = sessionFacts(context, session, project);
  const {
    id,
    seenAt,
    toldUpTo,
    joined,
    woken,
    hasAdvisor,
    context: _size,
    ...known
  } = board.sessions.get(session) ?? {};
  if (JSON.stringify(facts) !== JSON.stringify(known)) events.push({ type: "session.seen", session, facts });
  return events;
}

function sessionFacts({ store, caller, location }: Context, id: string, project: Project | undefined): SessionFacts {
  const { actor, via, source, host, hostSession, pid, serverPid, within } = caller;
  const known = store.state.sessions.get(id);
  const isAlias = hostSession !== undefined && hostSession !== id && !known?.aliases?.includes(hostSession);
  const aliases = isAlias ? [...(known?.aliases ?? []), hostSession].slice(-MAX_ALIASES) : known?.aliases;
  // A command can run under any name and in any folder, so once a session is known only its hooks may restate it.
  if (known && via !== "hook") {
    const { name, via, host, project, workTree, hasHostsName, pid, serverPid, pidSpace, within } = known;
    return {
      name,
      via,
      host,
      project,
      workTree,
      hasHostsName,
      aliases,
      pid: known.ended ? undefined : pid,
      serverPid: known.ended ? undefined : serverPid,
      pidSpace: known.ended ? undefined : pidSpace,
      within,
    };
  }
  const watched = pid ?? serverPid;
  const space = via === "hook" && watched !== undefined && isRunning(watched) ? pidSpace() : undefined;
  const workTree = location.repository?.workTree;
  return {
    name: actor.name,
    via,
    host: host?.name,
    project: project?.name,
    workTree: workTree === project?.root ? undefined : workTree,
    hasHostsName: source === "host" || source === "setup" || undefined,
    aliases,
    pid,
    serverPid,
    pidSpace: space,
    within: within.length > 0 ? within : undefined,
  };
}

function knownNames({ store, config }: Context): string[] {
  const ofHosts = HOSTS.flatMap(({ name }) => [name, config.wired[name]?.name ?? name]);
  return [...new Set([...store.state.agents.keys(), ...config.agents.keys(), ...ofHosts, OLLAMA, HUMAN])];
}

export function isStranger(name: string, context: Context): boolean {
  return !context.store.state.agents.has(name) && !knownNames(context).includes(name);
}

/** A name that something is addressed to. A typing mistake must not create a mailbox that nobody reads. */
export function checkRecipient(input: string, context: Context): string {
  const name = checkAgentName(input);
  if (name === context.caller.actor.name || !isStranger(name, context)) return name;
  throw new BridgeError(
    "UNKNOWN_AGENT",
    `Nobody is named ${name}.${didYouMean(name, knownNames(context))}`,
    `Run \`agentbridge agents\` to see the team, or \`agentbridge agents add ${name}\` if it is new.`,
  );
}
