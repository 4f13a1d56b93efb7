import type { Context } from "../../context/context.ts";
import { dataReply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import type { Spec } from "../../workflows/spec.ts";
import { placeholdersIn } from "../../workflows/template.ts";
import type { Verdict } from "./check.ts";
import type { OpenedFile, SaveRequest } from "./editor.ts";
import { checkUnsaved, openWorkflowFile, restoreBuiltIn, saveWorkflowFile } from "./editor.ts";

const KINDS = ["run", "approval", "vote"] as const;

export async function checkFile(context: Context, request: SaveRequest) {
  return dataReply(verdictJson(await checkUnsaved(context, request)));
}

export async function openFile(context: Context, { name }: { name: string }) {
  return dataReply(workflowFileJson(await openWorkflowFile(context, name)));
}

export async function saveFile(context: Context, { name, ...request }: SaveRequest & { name: string }) {
  return dataReply(workflowFileJson(await saveWorkflowFile(context, name, request)));
}

export async function restoreFile(context: Context, { name }: { name: string }) {
  return dataReply({ keptAs: restoreBuiltIn(context, name) });
}

function workflowFileJson({ verdict, ...file }: OpenedFile): Shape<"WorkflowFile"> {
  return { ...file, ...verdictJson(verdict) };
}

function verdictJson({ spec, problem }: Verdict): Shape<"Verdict"> {
  const outline = spec ? outlineOf(spec) : null;
  if (!problem) return { outline, problem: null };
  const { line = null, message, next } = problem;
  return {
    outline,
    problem: { line, message: line ? message.replace(/^.*?, line(?= \d+: )/, "Line") : message, next },
  };
}

function kindOf(name: string, usual: unknown, steps: Spec["steps"]): Shape<"Outline">["inputs"][number]["kind"] {
  const isOnly = (value: unknown, placeholder = `inputs.${name}`) =>
    String(value).replace(/\s/g, "") === `{{${placeholder}}}`;
  if (steps.some(({ agent, each }) => isOnly(agent) || (isOnly(each) && isOnly(agent, "item")))) return "agent";
  if (steps.some(({ loop }) => isOnly(loop?.max))) return "number";
  return !Array.isArray(usual) && /^(true|false)$/.test(String(usual)) ? "flag" : "text";
}

function outlineOf({ name, description = "", inputs = {}, steps, output }: Spec): Shape<"Outline"> {
  const texts = [output, ...steps.flatMap((step) => Object.values(step).flat())];
  return {
    name,
    description,
    usesTask: texts.some((text) => typeof text === "string" && placeholdersIn(text).includes("task")),
    inputs: Object.entries(inputs).map(([name, input]) => ({
      name,
      description: input?.description ?? "",
      list: input?.list === true || Array.isArray(input?.default),
      default: input?.default === undefined ? null : [input.default].flat().map(String),
      kind: kindOf(name, input?.default, steps),
    })),
    steps: steps.map((step) => ({
      id: step.id,
      kind: KINDS.find((kind) => step[kind] !== undefined) ?? "prompt",
      agent: step.agent ?? null,
      after: [step.after ?? []].flat(),
      loopTo: step.loop?.to ?? null,
    })),
  };
}
