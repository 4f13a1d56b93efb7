// Reads, checks and saves the workflow files that `workflow run` finds by name.

import { createHash } from "node:crypto";
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { BridgeError, isBridgeError, messageOf } from "../../base/errors.ts";
import { badInput } from "../../base/input.ts";
import { HUMAN } from "../../base/names.ts";
import { quoted } from "../../base/text.ts";
import { type Context, readOnly } from "../../context/context.ts";
import { FORMATS } from "../../results/workflows.ts";
import { isWithin, realTarget } from "../../settings/paths.ts";
import { replaceFile } from "../../system/files.ts";
import { graphOf, inputsFor } from "../../workflows/graph.ts";
import { parseSource, readWorkflowText } from "../../workflows/source.ts";
import type { Spec } from "../../workflows/spec.ts";
import { offered, type WorkflowFile, workflowFiles, workflowFolders, workflowNamed } from "./files.ts";
export type Format = (typeof FORMATS)[number];

export type Verdict =
  { spec: Spec; problem?: undefined } | { spec?: undefined; problem: BridgeError & { line?: number } };

export interface OpenedFile extends WorkflowFile {
  format: Format;
  text: string;
  version: string;
  verdict: Verdict;
}

export interface SaveRequest {
  text: string;
  format?: Format;
  scope?: "user" | "project";
  /** That of the file which the text is based on. */
  version?: string;
}

export function openWorkflowFile(context: Context, name: string): OpenedFile {
  const file = workflowNamed(name, context);
  const text = readWorkflowText(file.path);
  const format = formatOf(file);
  return { ...file, format, text, version: versionOf(text), verdict: checkWorkflowText(text, format) };
}

/** All that can be checked without a task, the inputs and the agents. */
export function checkWorkflowText(text: string, format: Format): Verdict {
  try {
    const source = parseSource(`workflow.${format}`, text.replace(/^\ufeff/, ""));
    const required = Object.entries(source.spec.inputs ?? {}).filter(([, input]) => input?.default === undefined);
    // It does for a word, an item and a loop's count alike.
    const inputs = inputsFor(source, Object.fromEntries(required.map(([name]) => [name, ["1"]])));
    graphOf(source, { task: "task", inputs });
    return { spec: source.spec };
  } catch (error) {
    if (isBridgeError(error)) return { problem: error };
    throw error;
  }
}

/** A change to a built-in one is saved as the user's, which then takes its place. */
export function saveWorkflowFile(context: Context, input: string, request: SaveRequest): OpenedFile {
  if (context.isReadOnly) throw readOnly();
  // The command line runs a file's commands outside any sandbox.
  if (context.caller.actor.name !== HUMAN)
    throw new BridgeError("NOT_ALLOWED", "Only the person may save a workflow.", "Ask the person to.");
  const name = input.toLowerCase();
  const found = workflowFiles(context).find((file) => file.name === name);
  const existing = found?.scope === "built-in" ? undefined : found;
  const file = offered(existing ?? newFile(name, found !== undefined, request, context), context);
  const before = existing && readWorkflowText(existing.path);
  if (before !== undefined && request.version !== versionOf(before)) {
    const problem = request.version === undefined ? "is there already" : "has changed since it was read";
    const next = "Read it again and repeat your change, or save under another name.";
    throw new BridgeError("CONFLICT", `${file.path} ${problem}. Nothing was saved.`, next);
  }
  if ((request.format ?? formatOf(file)) !== formatOf(file))
    throw badInput(`${file.path} is not ${request.format}.`, "Keep its format, or save under another name.");
  const { problem } = checkWorkflowText(request.text, formatOf(file));
  if (problem) throw problem;
  replace(file.path, before?.includes("\r\n") ? request.text.replace(/\r?\n/g, "\r\n") : request.text);
  return openWorkflowFile(context, name);
}

function newFile(name: string, isBuiltIn: boolean, request: SaveRequest, context: Context): WorkflowFile {
  const { scope = "user", format = "yaml" } = request;
  if (!/^[\p{L}\d][\p{L}\d_-]{0,63}$/u.test(name))
    throw badInput(`${quoted(name, 80)} cannot name a file.`, "Use up to 64 letters, digits, dashes and underscores.");
  if (isBuiltIn && scope === "project")
    throw badInput(`A project's file cannot take the place of the built-in ${name}.`, "Choose another name.");
  const { folder } = workflowFolders(context)[scope];
  if (isWithin(folder, context.paths.data))
    throw badInput("The server's folder is in no project.", "Name a project, or save it as the user's.");
  return { name, scope, path: join(folder, `${name}.${format}`) };
}

function replace(link: string, text: string): void {
  const path = realTarget(link);
  try {
    mkdirSync(dirname(path), { recursive: true });
    const mode = statSync(path, { throwIfNoEntry: false })?.mode;
    replaceFile(path, (temporary) => writeFileSync(temporary, text, { flag: "wx", mode }));
  } catch (error) {
    throw new BridgeError("FAILED", `${link} cannot be written (${messageOf(error)}).`, "Mend that, then save again.");
  }
}

function formatOf({ path }: WorkflowFile): Format {
  return FORMATS.find((format) => extname(path).toLowerCase() === `.${format}`) ?? "yaml";
}

function versionOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}
