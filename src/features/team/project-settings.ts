import { BridgeError } from "../../base/errors.ts";
import { badInput } from "../../base/input.ts";
import type { Context } from "../../context/context.ts";
import { wordsOf } from "../../runs/confine/command-words.ts";
import { loadConfig, type ProjectConfig } from "../../settings/config.ts";
import { isKnownFolder, notKnown } from "../../settings/known-folders.ts";
import { projectKey } from "../../settings/project-config.ts";
import { storeProject } from "../../setup/config-entries.ts";
import { isRealCheckout } from "../../worktree/head.ts";
import { isThePerson } from "../items/terms.ts";
import { showProject } from "./projects.ts";
import { projectReply } from "./replies.ts";

/** An empty command takes that one away. */
export async function setProject(context: Context, { name, ...given }: ProjectConfig & { name?: string }) {
  const { paths } = context;
  if (!isThePerson(context))
    throw new BridgeError(
      "NOT_ALLOWED",
      "Only the person can change a project's settings.",
      "Ask them to run it in a terminal of their own.",
    );
  const chosen = Object.entries(given).filter(([, value]) => value !== undefined);
  if (chosen.length === 0)
    throw badInput("project set was given nothing to set.", "Run `agentbridge project set --check 'npm test'`.");
  for (const command of [given.check, given.setup]) if (command?.trim()) wordsOf(command);

  const project = showProject(context, name);
  const { root, formerRoots } = project;
  const isHere = root === context.location.repository?.root;
  if (!isHere && !isKnownFolder(root, paths))
    throw badInput(`Nothing was set, as ${notKnown(root)}.`, "Run it in the project's folder.");
  if (!isHere && !isRealCheckout(root))
    throw badInput(`${root} is no git repository, which checks and worktrees need.`, "Run `git init`.");
  const changes = Object.fromEntries(
    chosen.map(([key, value]) => [key, typeof value === "string" ? value.trim() || undefined : value]),
  );
  await storeProject(projectKey(root, context, formerRoots) ?? root, changes, paths);
  return projectReply(project, { ...context, config: await loadConfig(paths) });
}
