import type { Arg } from "../../args/arg.ts";
import { arg } from "../../args/arg.ts";
import { WEEK_SECONDS } from "../../base/time.ts";
import { LAND_MODES } from "../../board/model/landing.ts";
import { Agents, Me, Providers } from "../../results/team.ts";
import type { CommandOffer } from "../../verbs/verb.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const code = () => import("./handlers.ts");
const name = arg.text("the agent's", { isRequired: true });

const AGENTS: CommandOffer = {
  heading: "Team",
  summary: "Who is busy, idle or away, and how each is reached; add or remove a name",
  examples: [
    "agents",
    "agents add reviewer --skills review,security --strengths 'Careful with auth code'",
    "agents remove reviewer",
  ],
};

const PROJECT: CommandOffer = {
  heading: "Team",
  summary: "Show or list projects, make this folder one, or set its check",
  examples: ["project list", "project init notes", "project set --check 'npm test' --land commit"],
};

function projectVerb(action: string, summary: string, handler: "showOneProject" | "listAllProjects" | "makeProject") {
  const isNamed = action !== "list";
  return verb({
    name: `project ${action}`,
    summary,
    args: (isNamed ? { name: arg.text("the project's") } : {}) as { name: Arg<string> },
    words: isNamed ? ["name"] : [],
    cli: PROJECT,
    mcp: {
      name: "bridge_project",
      toolsets: ["team"],
      description: "Show a project, list them all, or make this folder one.",
      when: ["action", action],
    },
    run: lazy(code, handler),
  });
}

export const TEAM_VERBS = [
  verb({
    name: "agents list",
    summary: "The team, with each agent's presence",
    result: Agents,
    isReadOnly: true,
    cli: AGENTS,
    mcp: {
      name: "bridge_agents",
      toolsets: ["board"],
      description: "List who can be sent a task.",
    },
    http: { at: "GET /api/agents", canSeeAll: true },
    run: lazy(code, "listAgents"),
  }),
  verb({
    name: "agents add",
    summary: "Add a name to the team, or describe one",
    args: {
      name,
      skills: arg.list("up to 50, in place of the earlier ones; '' clears them", { placeholder: "skills" }),
      strengths: arg.text("what it is good at, in up to 500 characters"),
    },
    words: ["name"],
    cli: AGENTS,
    run: lazy(code, "addName"),
  }),
  verb({
    name: "agents remove",
    summary: "Take a name off the team",
    args: { name },
    words: ["name"],
    cli: AGENTS,
    run: lazy(code, "removeName"),
  }),
  verb({
    name: "who-coordinates",
    summary: "Show or set who hands out this project's work; it grants nothing",
    args: { name: arg.text("the new coordinator", { placeholder: "agent" }), clear: arg.flag("nobody coordinates") },
    words: ["name"],
    cli: { heading: "Team", examples: ["who-coordinates", "who-coordinates claude", "who-coordinates --clear"] },
    mcp: {
      name: "bridge_who_coordinates",
      toolsets: ["team"],
      description: "Show who hands out this project's work. `name` sets it; `clear` unsets it.",
      project: true,
    },
    run: lazy(code, "coordinate"),
  }),
  verb({
    name: "join",
    summary: "Give this session a name of its own",
    args: { name: { ...name, help: "a new name, or one that is on the team" } },
    words: ["name"],
    cli: { heading: "Team", examples: ["join reviewer"] },
    run: lazy(code, "joinAs"),
  }),
  verb({
    name: "whoami",
    summary: "Your name, session and project, and where the name came from",
    isReadOnly: true,
    cli: { heading: "Team", examples: ["whoami"] },
    mcp: {
      name: "bridge_whoami",
      toolsets: ["team"],
      description: "Your name, session and project, and where the name came from.",
    },
    run: lazy(code, "whoami"),
  }),
  verb({
    name: "me",
    summary: "Who and where the caller is, and the projects",
    result: Me,
    http: { at: "GET /api/me", canSeeAll: true },
    run: lazy(code, "me"),
  }),
  projectVerb("show", "Show a project", "showOneProject"),
  projectVerb("list", "List the projects", "listAllProjects"),
  projectVerb("init", "Make this folder a project", "makeProject"),
  verb({
    name: "project set",
    summary: "Set how a project's changes are checked and landed",
    args: {
      name: arg.text("the project's"),
      check: arg.text("what every change must pass; '' takes it away", { placeholder: "command" }),
      setup: arg.text("what makes a worktree ready; '' takes it away", { placeholder: "command" }),
      land: arg.choice(LAND_MODES, "how changes arrive; files by default", { placeholder: "mode" }),
      inPlace: arg.flag("runs edit the checkout itself", { opposite: "each task gets a worktree" }),
      timeoutSeconds: arg.number("for a check or a setup; 1800 by default", {
        ...{ least: 1, most: WEEK_SECONDS, isWhole: true },
        cli: { name: "timeout", placeholder: "seconds" },
      }),
    },
    words: ["name"],
    cli: PROJECT,
    run: lazy(() => import("./project-settings.ts"), "setProject"),
  }),
  verb({
    name: "providers",
    summary: "Which agents can be run here, and what each cannot do",
    args: { versions: arg.flag("start each program to ask for its version", { only: ["cli"] }) },
    result: Providers,
    isReadOnly: true,
    cli: { heading: "Running agents", examples: ["providers", "providers --versions --json"] },
    mcp: {
      name: "providers",
      toolsets: ["runs"],
      description: "The agents that can be asked, and what each cannot do.",
    },
    http: { at: "GET /api/providers", canSeeAll: true },
    run: lazy(() => import("./providers-reply.ts"), "listProviders"),
  }),
];
