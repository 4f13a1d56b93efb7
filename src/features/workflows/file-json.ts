import type { Context } from "../../context/context.ts";
import { dataReply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import type { Spec } from "../../workflows/spec.ts";
import { placeholdersIn } from "../../workflows/template.ts";
import type { Format, OpenedFile, SaveRequest, Verdict } from "./editor.ts";
import { checkWorkflowText, openWorkflowFile, saveWorkflowFile } from "./editor.ts";

const KINDS = ["run", "approval", "vote"] as const;

export async function checkFile(_: Context, { text, format }: { text: string; format: Format }) {
  return dataReply(verdictJson(checkWorkflowText(text, format)));
}

export async function openFile(context: Context, { name }: { name: string }) {
  return dataReply(workflowFileJson(openWorkflowFile(context, name)));
}

export async function saveFile(context: Context, { name, ...request }: SaveRequest & { name: string }) {
  return dataReply(workflowFileJson(saveWorkflowFile(context, name, request)));
}

function workflowFileJson({ verdict, ...file }: OpenedFile): Shape<"WorkflowFile"> {
  return { ...file, ...verdictJson(verdict) };
}

function verdictJson({ spec, problem }: Verdict): Shape<"Verdict"> {
  if (spec) return { outline: outlineOf(spec), problem: null };
  const { line = null, message, next } = problem;
  return { outline: null, problem: { line, message: message.replace(/^workflow\.\w+, line/, "Line"), next } };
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
