import type { Spec } from "../../workflows/spec.ts";
import { placeholdersIn } from "../../workflows/template.ts";
import type { OpenedFile, Verdict } from "./editor.ts";

const KINDS = ["run", "approval", "vote"] as const;

export function workflowFileJson({ verdict, ...file }: OpenedFile): object {
  return { ...file, ...verdictJson(verdict) };
}

export function verdictJson({ spec, problem }: Verdict): object {
  if (spec) return { outline: outlineOf(spec), problem: null };
  const { line = null, message, next } = problem;
  return { outline: null, problem: { line, message: message.replace(/^workflow\.\w+, line/, "Line"), next } };
}

function outlineOf({ name, description = "", inputs = {}, steps, output }: Spec): object {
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
