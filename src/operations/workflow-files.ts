import { existsSync, readdirSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import { BridgeError } from "../board/errors.ts";
import { didYouMean } from "../board/input.ts";
import { quoted } from "../board/text.ts";
import { packageFile } from "../settings/paths.ts";
import { EXTENSIONS } from "../workflows/source.ts";
import { confined } from "./ask-place.ts";
import type { Bridge } from "./bridge.ts";
import { workTreeAt } from "./locate.ts";

export interface WorkflowFile {
  name: string;
  path: string;
  scope: "user" | "built-in" | "project";
}

/** Of two with one name, the first counts, so that a repository cannot put its own commands behind a familiar name. */
export function workflowFiles({ paths, location, store }: Bridge): WorkflowFile[] {
  const folders = {
    user: join(paths.trusted, "workflows"),
    "built-in": packageFile("templates/workflows"),
    project: join(workTreeAt(location, store.state) ?? location.folder, ".agentbridge", "workflows"),
  };
  // In the home folder, that would be the data folder.
  const all = Object.entries(folders)
    .filter(([, folder]) => existsSync(folder) && folder !== join(paths.data, "workflows"))
    .flatMap(([scope, folder]) =>
      readdirSync(folder)
        .filter((file) => EXTENSIONS.includes(extname(file).toLowerCase()))
        .sort()
        .map(
          (file) =>
            ({ name: basename(file, extname(file)).toLowerCase(), path: join(folder, file), scope }) as WorkflowFile,
        ),
    );
  return all.filter((file) => all.find(({ name }) => name === file.name) === file);
}

export function workflowPath(input: string, bridge: Bridge): string {
  if (/[./\\]/.test(input)) return resolve(confined(input, bridge));
  const files = workflowFiles(bridge);
  const found = files.find(({ name }) => name === input.toLowerCase());
  if (found) return found.path;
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
