// Reads, checks and saves the workflow files that `workflow run` finds by name.

import { createHash } from "node:crypto";
import { mkdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { BridgeError, messageOf } from "../../base/errors.ts";
import { badInput } from "../../base/input.ts";
import { HUMAN } from "../../base/names.ts";
import { quoted } from "../../base/text.ts";
import { type Context, readOnly } from "../../context/context.ts";
import { FORMATS } from "../../results/workflows.ts";
import { isWithin, realTarget } from "../../settings/paths.ts";
import { replaceFile, uniqueId } from "../../system/files.ts";
import { readWorkflowText } from "../../workflows/source.ts";
import { checkWorkflowText, type Verdict } from "./check.ts";
import { offered, type WorkflowFile, workflowFiles, workflowFolders, workflowNamed } from "./files.ts";

type Format = (typeof FORMATS)[number];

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

export async function openWorkflowFile(context: Context, name: string): Promise<OpenedFile> {
  const file = workflowNamed(name, context);
  const text = readWorkflowText(file.path);
  const verdict = await checkWorkflowText(text, file.path, context);
  return { ...file, format: formatOf(file), text, version: versionOf(text), verdict };
}

export function checkUnsaved(context: Context, { text, format, scope = "user" }: SaveRequest): Promise<Verdict> {
  return checkWorkflowText(text, join(workflowFolders(context)[scope].folder, `workflow.${format}`), context);
}

/** A change to a built-in one is saved as the user's, which then takes its place. */
export async function saveWorkflowFile(context: Context, input: string, request: SaveRequest): Promise<OpenedFile> {
  refuseOthers(context);
  const name = input.toLowerCase();
  const found = workflowFiles(context).find((file) => file.name === name);
  const existing = found?.scope === "built-in" ? undefined : found;
  const file = offered(existing ?? newFile(name, found !== undefined, request, context), context);
  if ((request.format ?? formatOf(file)) !== formatOf(file))
    throw badInput(`${file.path} is not ${request.format}.`, "Keep its format, or save under another name.");
  const { problem } = await checkWorkflowText(request.text, file.path, context);
  if (problem) throw problem;
  // Only now, since the check takes time, in which the file may change.
  const present = workflowFiles(context).find((one) => one.name === name);
  const before = present && readWorkflowText(present.path);
  if (present && request.version !== versionOf(before ?? "")) throw conflict(present, request);
  const keepsCrlf = existing && before?.includes("\r\n");
  replace(file.path, keepsCrlf ? request.text.replace(/\r?\n/g, "\r\n") : request.text);
  return openWorkflowFile(context, name);
}

/** Returns where the user's file is kept. Its name then has an ending that no workflow has. */
export function restoreBuiltIn(context: Context, name: string): string {
  refuseOthers(context);
  const { path, replacesBuiltIn } = workflowNamed(name, context);
  if (!replacesBuiltIn)
    throw new BridgeError("CONFLICT", `${path} takes the place of no built-in.`, "Run `agentbridge workflow list`.");
  const kept = `${path}.${uniqueId()}.old`;
  renameSync(path, kept);
  return kept;
}

function refuseOthers(context: Context): void {
  if (context.isReadOnly) throw readOnly();
  // The command line runs a file's commands outside any sandbox.
  if (context.caller.actor.name !== HUMAN)
    throw new BridgeError("NOT_ALLOWED", "Only the person may save a workflow.", "Ask the person to.");
}

function conflict({ name, path, scope }: WorkflowFile, { version }: SaveRequest): BridgeError {
  if (scope === "built-in") {
    const message = `${name} is built in, and yours would take its place in every project. Nothing was saved.`;
    return new BridgeError("CONFLICT", message, "Replace it, or save under another name.");
  }
  const problem = version === undefined ? "is there already" : "has changed since it was read";
  const next = "Read it again and repeat your change, or save under another name.";
  return new BridgeError("CONFLICT", `${path} ${problem}. Nothing was saved.`, next);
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
  return { name, scope, path: join(folder, `${name}.${format}`), replacesBuiltIn: isBuiltIn };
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
