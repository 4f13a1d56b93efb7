import { existsSync, readdirSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import { BridgeError } from "../../base/errors.ts";
import { didYouMean } from "../../base/input.ts";
import { quoted } from "../../base/text.ts";
import type { Context } from "../../context/context.ts";
import { workTreeAt } from "../../context/locate.ts";
import { isWithin, packageFile, realTarget } from "../../settings/paths.ts";
import { EXTENSIONS } from "../../workflows/source.ts";
import { confined } from "../runs/ask-place.ts";

export interface WorkflowFile {
  name: string;
  path: string;
  scope: "user" | "built-in" | "project";
  replacesBuiltIn: boolean;
}

/** Of two with one name, the first counts, so that a repository cannot put its own commands behind a familiar name. */
export function workflowFiles(context: Context): WorkflowFile[] {
  // In the home folder, the project's would be in the data folder.
  const all = Object.entries(workflowFolders(context))
    .filter(([, { folder }]) => existsSync(folder) && folder !== join(context.paths.data, "workflows"))
    .flatMap(([scope, { folder }]) =>
      readdirSync(folder)
        .filter((file) => EXTENSIONS.includes(extname(file).toLowerCase()))
        .sort()
        .map(
          (file) =>
            ({ name: basename(file, extname(file)).toLowerCase(), path: join(folder, file), scope }) as WorkflowFile,
        ),
    );
  const isBuiltIn = (wanted: string) => all.some(({ name, scope }) => name === wanted && scope === "built-in");
  return all
    .filter((file) => all.find(({ name }) => name === file.name) === file)
    .map((file) => ({ ...file, replacesBuiltIn: file.scope === "user" && isBuiltIn(file.name) }));
}

/** Each with the root that, for a caller over HTTP, no symlink may lead out of. */
export function workflowFolders({ paths, location, store }: Context) {
  const user = join(paths.trusted, "workflows");
  const builtIn = packageFile("templates/workflows");
  const tree = workTreeAt(location, store.state) ?? location.folder;
  return {
    user: { folder: user, root: user },
    "built-in": { folder: builtIn, root: builtIn },
    project: { folder: join(tree, ".agentbridge", "workflows"), root: tree },
  };
}

export function isOffered({ path, scope }: WorkflowFile, context: Context): boolean {
  return context.caller.via !== "http" || isWithin(realTarget(path), realTarget(workflowFolders(context)[scope].root));
}

export function offered(file: WorkflowFile, context: Context): WorkflowFile {
  if (isOffered(file, context)) return file;
  const message = `${file.path} leads out of its folder through a symlink.`;
  throw new BridgeError("NOT_ALLOWED", message, "Put the file itself there, or use it from the command line.");
}

export function workflowPath(input: string, context: Context): string {
  return /[./\\]/.test(input) ? resolve(confined(input, context)) : workflowNamed(input, context).path;
}

export function workflowNamed(input: string, context: Context): WorkflowFile {
  const files = workflowFiles(context);
  const found = files.find(({ name }) => name === input.toLowerCase());
  if (found) return offered(found, context);
  const hint = didYouMean(
    input,
    files.map(({ name }) => name),
  );
  throw new BridgeError(
    "NOT_FOUND",
    `There is no workflow named ${quoted(input, 80)}.${hint}`,
    "Run `agentbridge workflow list`.",
  );
}
