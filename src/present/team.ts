import { duration, isoTime } from "../board/time.ts";
import { type Bridge, situationOf } from "../operations/bridge.ts";
import type { Caller } from "../operations/identity.ts";
import type { ProjectSummary } from "../operations/projects.ts";
import type { Teammate } from "../operations/team.ts";
import { quiet } from "./cells.ts";
import type { Cell, Reply, Tone } from "./reply.ts";

const STATE_TONES: Record<Teammate["state"], Tone> = { busy: "busy", idle: "good", away: "quiet" };
const MAX_IDS = 10;

export function agentsReply(team: Teammate[]): Reply {
  const seen = ({ seenAt }: Teammate) => (seenAt === 0 ? "never" : `${duration(Date.now() - seenAt)} ago`);
  const ids = ({ working }: Teammate) => working.slice(0, MAX_IDS).join(", ") + (working.length > MAX_IDS ? ", …" : "");
  const rows = team.map((agent): Cell[] => {
    const { name, state, waiting, wakeable } = agent;
    return [
      name,
      { text: state, tone: STATE_TONES[state] },
      quiet(seen(agent)),
      String(waiting),
      wakeable ? "yes" : quiet("no"),
      ids(agent),
    ];
  });
  const plain = team.map((agent) => {
    const { name, state, working, waiting, wakeable } = agent;
    const notes = [
      working.length > 0 && `working on ${ids(agent)}`,
      waiting > 0 && `${waiting} waiting`,
      wakeable && "can be launched",
    ];
    return `${name}: ${[state, `seen ${seen(agent)}`, ...notes.filter(Boolean)].join(", ")}`;
  });
  return {
    parts: [{ header: ["NAME", "STATE", "SEEN", "WAITING", "LAUNCH", "WORKING ON"], rows, plain }],
    next: 'agentbridge send --to NAME --subject "…"',
    json: () => ({
      agents: team.map((agent) => ({ ...agent, seenAt: agent.seenAt === 0 ? null : isoTime(agent.seenAt) })),
      total: team.length,
    }),
  };
}

const SOURCES: Record<Caller["source"], string> = {
  flag: "named by --as",
  environment: "named by the environment",
  launcher: "named by the launch of this run",
  host: "named after your host",
  client: "named after your MCP client",
  default: "no agent's host was detected",
};

export function whoamiReply(bridge: Bridge): Reply {
  const { actor, source, host } = bridge.caller;
  const { project } = situationOf(bridge);
  const facts = { host: host?.name ?? null, session: actor.session ?? null, project, home: bridge.paths.data };
  const fields = Object.entries(facts).flatMap(([field, value]) => (value === null ? [] : [[field, value]]));
  return {
    parts: [
      `You are ${actor.name} (${SOURCES[source]}).`,
      { rows: fields, plain: fields.map((field) => field.join(": ")) },
    ],
    next: "agentbridge inbox",
    json: () => ({ name: actor.name, source, ...facts }),
  };
}

export function projectsReply(projects: ProjectSummary[]): Reply {
  const table = {
    header: ["NAME", "OPEN", "FOLDER"],
    rows: projects.map(({ name, open, root, isCurrent }): Cell[] => [
      isCurrent ? { text: `${name} *`, tone: "good" } : name,
      String(open),
      root,
    ]),
    plain: projects.map((project) => projectLine(project) + (project.isCurrent ? " (this one)" : "")),
  };
  return {
    parts: [projects.length > 0 ? table : "No projects yet. Every git repository is one."],
    next: projects.length > 0 ? "agentbridge board --all" : "agentbridge project init",
    json: () => ({ projects: projects.map(projectJson), total: projects.length }),
  };
}

export function projectReply(project: ProjectSummary): Reply {
  return { parts: [`Project ${projectLine(project)}`], next: "agentbridge board", json: () => projectJson(project) };
}

function projectLine({ name, open, root }: ProjectSummary): string {
  return `${name}: ${open} open, in ${root}`;
}

function projectJson({ name, root, open, isCurrent }: ProjectSummary): object {
  return { name, root, open, current: isCurrent };
}
