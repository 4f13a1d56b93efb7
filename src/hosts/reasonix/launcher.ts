import { join } from "node:path";
import { SYSTEM } from "../../platform/facts.ts";
import type { Launcher, LaunchRequest } from "../launch/launcher.ts";
import { homeOf, originalOf, withStandIn } from "../launch/stand-in.ts";
import { follow } from "./stream.ts";

/** It refuses its own plan mode in a headless run. */
const MODES = { "read-only": "read-only", plan: "read-only", edit: "workspace-write", full: "danger-full-access" };

export const reasonix: Launcher = {
  title: "Reasonix",
  program: "reasonix",
  hasSandbox: true,
  measures: true,
  compacts: true,
  lacks: {
    images:
      "Reasonix takes no attachments in a headless run. Name the file in the prompt, and a model with vision can open it.",
    fork: "Reasonix cannot copy a session. Continue it, or start a new one.",
    "max-cost": "Reasonix reports cost only at the end, and not always in dollars. Use --max-tokens.",
    harness: "Add the endpoint under [[providers]] in Reasonix's config.toml, or use pi as the harness.",
  },
  // It would take anything else for a file, or for words to search its sessions for.
  isSession: (id) => /^[0-9a-f]{32}$/.test(id),
  objection: ({ session, isEphemeral }) =>
    session && isEphemeral
      ? "Reasonix saves every turn of a session that it continues. Leave out --ephemeral."
      : undefined,

  async launch(request, context) {
    const { furnish, windowOf } = await import("./home.ts");
    const { inspectProject } = await import("./project.ts");
    const project = inspectProject(request);
    if (typeof project === "string") return context.emit({ type: "error", code: "BAD_OPTION", message: project });

    const home = originalOf(request.env.REASONIX_HOME || usualHome(request));
    const use = async (folder: string) => {
      const env = { REASONIX_HOME: folder, ...(request.isEphemeral && { REASONIX_STATE_HOME: folder }) };
      for (const name of project.servers) {
        const { code } = await context.start({ args: ["mcp", "disable", name], env, stdin: "" }).ended;
        if (code !== 0) throw new Error(`Reasonix did not switch off the project's MCP server ${name}.`);
      }
      await follow({ args: argsOf(request), env, stdin: promptOf(request) }, windowOf(request, home), context);
    };
    return withStandIn(home, context, { furnish: (folder) => furnish(folder, home, request, context.signal), use });
  },
};

function argsOf({ args, level, model, effort, session, dataFolder }: LaunchRequest): string[] {
  return [
    ...["run", ...args, "--output-format", "stream-json", "--permission-mode", MODES[level]],
    ...(model ? ["--model", model] : []),
    ...(effort ? ["--effort", effort] : []),
    ...(session ? ["--resume", session.id] : []),
    ...(dataFolder && level === "edit" ? ["--add-dir", dataFolder] : []),
  ];
}

/** A session keeps the instructions that it began with, and a state folder of the user's own holds them out of reach. */
function promptOf({ prompt, systemPrompt, session, env, isEphemeral }: LaunchRequest): string {
  const isUnread = session || (env.REASONIX_STATE_HOME && !isEphemeral);
  return systemPrompt && isUnread ? `${systemPrompt}\n\n${prompt}` : prompt;
}

function usualHome(request: LaunchRequest): string {
  const home = homeOf(request);
  if (SYSTEM !== "win32") return join(home, ".reasonix");
  return join(request.env.APPDATA || join(home, "AppData", "Roaming"), "reasonix");
}
