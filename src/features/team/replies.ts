import { suggest } from "../../base/suggestion.ts";
import { oneLine, quoted, shorten } from "../../base/text.ts";
import { duration, isoTime } from "../../base/time.ts";
import type { Profile } from "../../board/model/routing.ts";
import { wayToSend } from "../../board/tasks/next-step.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import type { Caller } from "../../context/identity.ts";
import { place, quiet } from "../../replies/cells.ts";
import { contextJson } from "../../replies/pressure.ts";
import type { Cell, Reply, Tone } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import { projectConfig } from "../../settings/project-config.ts";
import type { Coordination } from "./coordinator.ts";
import type { ProjectSummary } from "./projects.ts";
import type { Standing, Teammate, TeamSession, Way } from "./roster.ts";

const STATE_TONES: Record<Teammate["state"], Tone> = { busy: "busy", idle: "good", active: "good", away: "quiet" };
const MAX_IDS = 10;
const MAX_SESSIONS = 5;
const MAX_PROFILE_CHARACTERS = 500;
const WAYS: Record<Way, string> = {
  hook: "told by its hooks",
  wake: "can be woken",
  launch: "can be launched",
  notification: "gets notifications",
};

export function agentsReply(team: Teammate[], { caller }: Context): Reply<Shape<"Agents">> {
  // One session has nothing to add to its name's line.
  const listed = ({ sessions }: Teammate) => (sessions.length > 1 ? sessions.slice(0, MAX_SESSIONS) : []);
  const label = ({ id, project }: TeamSession) => `  session ${shorten(oneLine(id), 14)}${place(project)}`;
  const nameOf = ({ name, coordinates }: Teammate) => (coordinates ? `${name} (coordinator)` : name);
  const hasProfiles = team.some(profileText);
  const rows = team.flatMap((agent) => [
    [...row(nameOf(agent), agent, String(agent.waiting)), ...(hasProfiles ? [profileText(agent)] : [])],
    ...listed(agent).map((session) => [...row(label(session), session, ""), ...(hasProfiles ? [""] : [])]),
  ]);
  const plain = team.flatMap((agent) => [
    [line(nameOf(agent), agent, agent.waiting), profileText(agent)].filter(Boolean).join("; "),
    ...listed(agent).map((session) => line(label(session), session, 0)),
  ]);
  const withTime = <One extends Standing>(one: One) => ({
    ...one,
    seenAt: one.seenAt === 0 ? null : isoTime(one.seenAt),
  });
  return {
    parts: [
      {
        header: ["NAME", "STATE", "SEEN", "WAITING", "REACHED BY", "WORKING ON", ...(hasProfiles ? ["GOOD AT"] : [])],
        rows,
        plain,
      },
    ],
    next: wayToSend(caller.actor.name),
    json: () => ({
      agents: team.map((agent) => ({
        ...withTime(agent),
        sessions: agent.sessions.map((one) => ({ ...withTime(one), context: contextJson(one.context) })),
      })),
      total: team.length,
    }),
  };
}

export function addedReply(name: string, profile: Profile): Reply {
  const text = profileText(profile);
  return {
    parts: [`${name} is on the team${text && `; ${text}`}.`],
    next: suggest("agents"),
    json: () => ({ name, ...profile }),
  };
}

function profileText({ skills, strengths }: Profile): string {
  return [
    skills.length > 0 ? `skills ${quoted(skills.join(", "), MAX_PROFILE_CHARACTERS)}` : [],
    strengths ? `strengths ${quoted(strengths, MAX_PROFILE_CHARACTERS)}` : [],
  ]
    .flat()
    .join("; ");
}

export function coordinatorReply(coordination: Coordination): Reply {
  const { project, coordinator } = coordination;
  return {
    parts: [`${oneLine(coordinator ?? "Nobody")} coordinates ${project ?? "the work outside any project"}.`],
    next: coordinator ? suggest("board") : suggest("agents"),
    json: () => coordination,
  };
}

function row(name: string, one: Standing, waiting: string): Cell[] {
  const { state, reach } = one;
  const ways = reach.length > 0 ? reach.join(", ") : quiet("inbox only");
  return [name, { text: state, tone: STATE_TONES[state] }, quiet(seen(one)), waiting, ways, ids(one)];
}

function line(name: string, one: Standing, waiting: number): string {
  const notes = [
    one.working.length > 0 && `working on ${ids(one)}`,
    waiting > 0 && `${waiting} waiting`,
    ...(one.reach.length > 0 ? one.reach.map((way) => WAYS[way]) : ["must read its inbox itself"]),
  ];
  return `${name}: ${[one.state, one.seenAt === 0 ? "never seen" : `seen ${seen(one)}`, ...notes.filter(Boolean)].join(", ")}`;
}

function seen({ seenAt }: Standing): string {
  return seenAt === 0 ? "never" : `${duration(Date.now() - seenAt)} ago`;
}

function ids({ working }: Standing): string {
  return working.slice(0, MAX_IDS).join(", ") + (working.length > MAX_IDS ? ", …" : "");
}

const SOURCES: Record<Caller["source"], string> = {
  flag: "named by --as",
  join: "named by join",
  setup: "named by setup",
  environment: "named by the environment",
  launcher: "named by the launch of this run",
  host: "named after your host",
  client: "named after your MCP client",
  default: "no agent's host was detected",
};

export function whoamiReply(context: Context): Reply {
  const { actor, source, host } = context.caller;
  const { project } = callerViewOf(context);
  const facts = { host: host?.name ?? null, session: actor.session ?? null, project, home: context.paths.data };
  const fields = Object.entries(facts).flatMap(([field, value]) => (value === null ? [] : [[field, value]]));
  return {
    parts: [
      `You are ${actor.name} (${SOURCES[source]}).`,
      { rows: fields, plain: fields.map((field) => field.join(": ")) },
    ],
    next: suggest("inbox"),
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
    next: projects.length > 0 ? suggest("board", [], { all: true }) : suggest("project init"),
    json: () => ({ projects: projects.map(projectJson), total: projects.length }),
  };
}

export function projectReply(project: ProjectSummary, context: Context): Reply {
  const settings = projectConfig(project.root, context, project.formerRoots);
  const lines = Object.entries(settings).map(
    ([key, value]) => `${key}: ${typeof value === "string" ? quoted(value, 2000) : value}`,
  );
  return {
    parts: [`Project ${projectLine(project)}`, ...lines],
    next: suggest("board"),
    json: () => ({ ...projectJson(project), ...(lines.length > 0 && { settings }) }),
  };
}

function projectLine({ name, open, root }: ProjectSummary): string {
  return `${name}: ${open} open, in ${root}`;
}

function projectJson({ name, root, open, isCurrent }: ProjectSummary) {
  return { name, root, open, current: isCurrent };
}
