import { Argument, Option } from "commander";
import { badInput } from "../../base/input.ts";
import { type CleanRequest, clean } from "../../features/care/clean.ts";
import { wakeReply } from "../../features/delivery/replies.ts";
import { wake } from "../../features/delivery/wake.ts";
import { cleanReply } from "../../features/tasks/board-reply.ts";
import { whoCoordinates } from "../../features/team/coordinator.ts";
import { profileOf } from "../../features/team/profile.ts";
import { initProject, listProjects, showProject } from "../../features/team/projects.ts";
import {
  addedReply,
  agentsReply,
  coordinatorReply,
  projectReply,
  projectsReply,
  whoamiReply,
} from "../../features/team/replies.ts";
import { agents } from "../../features/team/roster.ts";
import { addAgent, type Description, join, removeAgent } from "../../features/team/team.ts";
import { command, listOption, numberUpTo } from "../command.ts";

export const TEAM_COMMANDS = [
  command<Description>({
    name: "agents",
    summary: "Who is busy, idle or away, and how each is reached; add or remove a name",
    examples: [
      "agents",
      "agents add reviewer --skills review,security --strengths 'Careful with auth code'",
      "agents remove reviewer",
    ],
    define: (agents) =>
      agents
        .addArgument(new Argument("[action]", "list by default").choices(["list", "add", "remove"]))
        .argument("[name]", "for add and remove")
        .addOption(
          listOption("--skills <skills...>", "for add: up to 50, in place of the earlier ones; '' clears them"),
        )
        .option("--strengths <text>", "for add: what it is good at, in up to 500 characters"),
    run: ({ args: [action = "list", input], options, answer }) =>
      answer(async (context) => {
        if (action !== "add" && (options.skills || options.strengths !== undefined)) {
          throw badInput("Skills and strengths are given with add.", "Run `agentbridge agents add NAME --skills a,b`.");
        }
        if (action === "list") return agentsReply(await agents(context));
        if (input === undefined)
          throw badInput(`agents ${action} needs a name.`, `Run \`agentbridge agents ${action} NAME\`.`);
        const name = await (action === "add" ? addAgent(context, input, options) : removeAgent(context, input));
        if (action === "add") return addedReply(name, profileOf(name, context));
        return { parts: [`${name} is off the team.`], next: "agentbridge agents", json: () => ({ name }) };
      }),
  }),
  command<{ clear?: boolean }>({
    name: "who-coordinates",
    summary: "Show or set who hands out this project's work; it grants nothing",
    examples: ["who-coordinates", "who-coordinates claude", "who-coordinates --clear"],
    define: (who) => who.argument("[agent]", "the new coordinator").option("--clear", "nobody coordinates"),
    run: ({ args: [name], options: { clear }, answer }) =>
      answer(async (context) => coordinatorReply(await whoCoordinates(context, { name, clear }))),
  }),
  command({
    name: "join",
    summary: "Give this session a name of its own",
    examples: ["join reviewer"],
    define: (join) => join.argument("<name>", "a new name, or one that is on the team"),
    run: ({ args: [input = ""], answer }) =>
      answer(async (context) => {
        const name = await join(context, input);
        const { session } = context.caller.actor;
        return { parts: [`This session is now ${name}.`], next: "agentbridge inbox", json: () => ({ name, session }) };
      }),
  }),
  command({
    name: "wake",
    summary: "Deliver again all that waits for an agent in this project",
    examples: ["wake codex"],
    define: (wake) => wake.argument("<agent>", "its name"),
    run: ({ args: [name = ""], answer }) => answer(async (context) => wakeReply(await wake(context, name), context)),
  }),
  command({
    name: "whoami",
    summary: "Your name, session and project, and where the name came from",
    examples: ["whoami"],
    define: () => {},
    run: ({ answer }) => answer(async (context) => whoamiReply(context)),
  }),
  command({
    name: "project",
    summary: "Show or list projects, or make this folder one",
    examples: ["project list", "project init", "project init notes"],
    define: (project) =>
      project
        .addArgument(new Argument("[action]", "show by default").choices(["show", "list", "init"]))
        .argument("[name]", "for init and show"),
    run: ({ args: [action, name], answer }) =>
      answer(async (context) => {
        if (action === "list") return projectsReply(listProjects(context));
        return projectReply(action === "init" ? await initProject(context, name) : showProject(context, name));
      }),
  }),
  command<CleanRequest>({
    name: "clean",
    summary: "Move closed tasks to the archive now; nothing is deleted",
    examples: ["clean --days 1 --dry-run", "clean --all"],
    define: (clean) =>
      clean
        .addOption(
          new Option("--days <n>", "those closed for this long; 7 by default")
            .argParser(numberUpTo(36_500, "number"))
            .conflicts("all"),
        )
        .option("--all", "all that are closed")
        .option("--dry-run", "only list them"),
    run: ({ options, answer }) =>
      answer(async (context) => cleanReply(await clean(context, options), context, options)),
  }),
];
