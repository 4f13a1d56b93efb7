import { Argument, Option } from "commander";
import { badInput } from "../../board/input.ts";
import { type CleanRequest, clean } from "../../operations/clean.ts";
import { initProject, listProjects, showProject } from "../../operations/projects.ts";
import { agents } from "../../operations/roster.ts";
import { addAgent, join, removeAgent } from "../../operations/team.ts";
import { wake } from "../../operations/wake.ts";
import { cleanReply } from "../../present/board.ts";
import { wakeReply } from "../../present/delivery.ts";
import { agentsReply, projectReply, projectsReply, whoamiReply } from "../../present/team.ts";
import { command, numberUpTo } from "../command.ts";

export const TEAM_COMMANDS = [
  command({
    name: "agents",
    summary: "Who is busy, idle or away, and how each is reached; add or remove a name",
    examples: ["agents", "agents add reviewer", "agents remove reviewer"],
    define: (agents) =>
      agents
        .addArgument(new Argument("[action]", "list by default").choices(["list", "add", "remove"]))
        .argument("[name]", "for add and remove"),
    run: ({ args: [action = "list", input], answer }) =>
      answer(async (bridge) => {
        if (action === "list") return agentsReply(await agents(bridge));
        if (input === undefined)
          throw badInput(`agents ${action} needs a name.`, `Run \`agentbridge agents ${action} NAME\`.`);
        const name = await (action === "add" ? addAgent : removeAgent)(bridge, input);
        return {
          parts: [`${name} is ${action === "add" ? "on" : "off"} the team.`],
          next: "agentbridge agents",
          json: () => ({ name }),
        };
      }),
  }),
  command({
    name: "join",
    summary: "Give this session a name of its own",
    examples: ["join reviewer"],
    define: (join) => join.argument("<name>", "a new name, or one that is on the team"),
    run: ({ args: [input = ""], answer }) =>
      answer(async (bridge) => {
        const name = await join(bridge, input);
        const { session } = bridge.caller.actor;
        return { parts: [`This session is now ${name}.`], next: "agentbridge inbox", json: () => ({ name, session }) };
      }),
  }),
  command({
    name: "wake",
    summary: "Deliver again all that waits for an agent in this project",
    examples: ["wake codex"],
    define: (wake) => wake.argument("<agent>", "its name"),
    run: ({ args: [name = ""], answer }) => answer(async (bridge) => wakeReply(await wake(bridge, name), bridge)),
  }),
  command({
    name: "whoami",
    summary: "Your name, session and project, and where the name came from",
    examples: ["whoami"],
    define: () => {},
    run: ({ answer }) => answer(async (bridge) => whoamiReply(bridge)),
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
      answer(async (bridge) => {
        if (action === "list") return projectsReply(listProjects(bridge));
        return projectReply(action === "init" ? await initProject(bridge, name) : showProject(bridge, name));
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
    run: ({ options, answer }) => answer(async (bridge) => cleanReply(await clean(bridge, options), bridge, options)),
  }),
];
