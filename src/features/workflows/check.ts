// The checks of `workflow run`, for a file whose task and inputs are not known yet.

import { type BridgeError, isBridgeError } from "../../base/errors.ts";
import type { Context } from "../../context/context.ts";
import { checkSchemaFiles, graphOf, inputsFor, type Step } from "../../workflows/graph.ts";
import { parseSource } from "../../workflows/source.ts";
import { RUN_OPTION_NAMES, type Spec } from "../../workflows/spec.ts";
import { placeholdersIn } from "../../workflows/template.ts";
import { placeOf } from "../runs/ask-place.ts";
import { assign, unsetInput } from "./assign.ts";

/** It has a `spec` whenever its steps fit together, also if one of them cannot be done here. */
export interface Verdict {
  spec?: Spec;
  problem?: BridgeError & { line?: number };
}

/** `path` is where the text lies or is to be saved, which gives its format and the place of its schemas. */
export async function checkWorkflowText(text: string, path: string, context: Context): Promise<Verdict> {
  let spec: Spec | undefined;
  try {
    const source = parseSource(path, text.replace(/^\ufeff/, ""));
    const required = Object.entries(source.spec.inputs ?? {}).flatMap(([name, input]) =>
      input?.default === undefined ? name : [],
    );
    // It does for a word, an item and a loop's count alike.
    const inputs = inputsFor(source, Object.fromEntries(required.map((name) => [name, ["1"]])));
    const graph = graphOf(source, { task: "task", inputs });
    spec = source.spec;
    const unknown = new Set(["task", ...required.map((name) => `inputs.${name}`)]);
    const where = { cwd: placeOf(context, undefined).cwd, origin: path };
    checkSchemaFiles(graph, await assign(graph, where, context, (step) => isUndecided(step, unknown)));
    return { spec };
  } catch (error) {
    if (isBridgeError(error)) return { spec, problem: error };
    throw error;
  }
}

/** Whether its agent or its options are given only when the workflow is started. */
function isUndecided(step: Step, unknown: Set<string>): boolean {
  const { spec } = step;
  const namesIn = (values: unknown[]) =>
    values.flat().flatMap((value) => (typeof value === "string" ? placeholdersIn(value) : []));
  const names = namesIn([spec.agent, spec.phase, ...RUN_OPTION_NAMES.map((name) => spec[name])]);
  const all = names.includes("item") ? [...names, ...namesIn([spec.each])] : names;
  return unsetInput(step) !== undefined || all.some((name) => unknown.has(name));
}
