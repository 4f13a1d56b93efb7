// What a schema cannot say of a workflow: which keys go together, and what a placeholder may name.
import { badInput, didYouMean } from "../base/input.ts";
import { quoted } from "../base/text.ts";
import { strayFrom } from "./data-paths.ts";
import type { Ancestry } from "./graph.ts";
import type { Path, Source } from "./source.ts";
import { RUN_OPTION_NAMES, type StepSpec } from "./spec.ts";
import { fill, type Givens, givenValue, placeholdersIn } from "./template.ts";

const KINDS = ["prompt", "approval", "run", "vote"] as const;
const AGENT_KEYS = ["agent", "phase", "needs", "deliver", "permissions", ...RUN_OPTION_NAMES] as const;
/** Only these are filled in late. Agents write what results hold, so those never reach a command line or an option. */
const TEXTS = ["prompt", "approval", "when", "unless"];
export const STEP_REFERENCE = /^steps\.([\w-]+)\.(result|error|data)(?:(?<=data)((?:\.[^.]+)+))?$/;

/** `schemas` has those that lie in files of their own, by the step's id, once they have been read. */
export function checkSteps(source: Source, givens: Givens, ancestry: Ancestry, schemas?: Map<string, unknown>): void {
  const { steps, output } = source.spec;
  const loops = steps.flatMap(({ id, loop }) => (loop ? [new Set(ancestry.between(loop.to, id))] : []));
  const byId = new Map(steps.map((step) => [step.id, step]));
  const schemaOf = (id: string) => schemas?.get(id) ?? byId.get(id)?.schema;

  const checkText = (template: string, at: Path, step?: StepSpec) => {
    const isLate = !step || TEXTS.includes(String(at[2]));
    const fault = (name: string, problem: string) => source.fault(at, `${quoted(`{{${name}}}`, 100)} ${problem}`);
    for (const name of placeholdersIn(template)) {
      if (name === "task" && givens.task === undefined)
        throw badInput(`${source.spec.name} needs a task.`, "Add --task '…'.");
      if (name === "item" ? step?.each !== undefined && at[2] !== "each" : givenValue(name, givens) !== undefined)
        continue;
      const [, id, field, path = ""] = STEP_REFERENCE.exec(name) ?? [];
      if (name !== "diff" && !(id && byId.has(id)))
        throw fault(name, `is not known.${didYouMean(name, knownNames(source))}`);
      if (!isLate) throw fault(name, "may stand only in prompt, approval, when, unless and output.");
      if (!id) continue;
      if (field === "data" && !byId.get(id)?.schema) throw fault(name, `needs a schema in the step ${id}.`);
      const stray = strayFrom(schemaOf(id), path.split(".").slice(1));
      if (stray) throw fault(name, `would stay empty: the schema of ${id} ${stray}`);
      const isInReach =
        !step || ancestry.precedes(id, step.id) || loops.some((body) => body.has(id) && body.has(step.id));
      if (!isInReach) throw fault(name, `is not there yet: add ${id} to the after of ${step.id}.`);
    }
  };

  for (const [place, step] of steps.entries()) {
    const fault = (key: string, problem: string) =>
      source.fault(["steps", place, key], `the step ${step.id} ${problem}.`);
    checkKeys(step, fault);
    checkLinks(step, byId, ancestry, fault);
    for (const path of Object.keys(step.loop?.until ?? {})) {
      const stray = strayFrom(schemaOf(step.id), path.split("."));
      if (stray)
        throw source.fault(["steps", place, "loop", "until", path], `until cannot be met: the schema ${stray}`);
    }
    for (const [key, value] of Object.entries(step)) {
      if (key === "schema") continue;
      if ((key === "when" || key === "unless") && [value].flat().map(String).some(isComparison)) {
        throw fault(key, `has text beside a placeholder in ${key}, which compares nothing and is then always true`);
      }
      for (const text of [key === "loop" ? step.loop?.max : value].flat()) {
        if (typeof text === "string") checkText(text, ["steps", place, key], step);
      }
    }
  }
  if (output) checkText(output, ["output"]);
}

function isComparison(condition: string): boolean {
  return placeholdersIn(condition).length > 0 && fill(condition, () => "").trim() !== "";
}

type Fault = (key: string, problem: string) => Error;

function checkKeys(step: StepSpec, fault: Fault): void {
  const [kind, second] = KINDS.filter((key) => step[key] !== undefined);
  if (!kind || second) throw fault(second ?? "id", `must have exactly one of ${KINDS.join(", ")}`);
  const isSent = step.deliver || step.agent?.toLowerCase() === "human";
  const fitting: readonly string[] =
    kind === "run" ? ["cwd", "timeoutSeconds"] : kind !== "prompt" ? [] : isSent ? AGENT_KEYS.slice(0, 5) : AGENT_KEYS;
  const stray = AGENT_KEYS.find((key) => step[key] !== undefined && !fitting.includes(key));
  if (stray)
    throw fault(
      stray,
      `cannot have ${stray}, as it ${kind === "prompt" ? "is delivered, and not run" : `has ${kind}`}`,
    );
  if (step.loop && step.each !== undefined) throw fault("loop", "cannot have both each and loop");
  if (step.loop?.until && !step.schema) throw fault("loop", "needs a schema for until to look into");
  if (step.fork && !step.session) throw fault("fork", "has no session to fork");
  if (step.session && (step.ephemeral || step.fallback))
    throw fault("session", "cannot have ephemeral or fallback with it");
}

function checkLinks(step: StepSpec, byId: Map<string, StepSpec>, ancestry: Ancestry, fault: Fault): void {
  const links = { loop: [step.loop?.to], session: [step.session], vote: [step.vote?.among, step.vote?.ballots] };
  for (const [key, ids] of Object.entries(links)) {
    for (const id of ids) {
      const isFine =
        id === undefined || (id === step.id ? key !== "vote" : ancestry.has(id) && ancestry.precedes(id, step.id));
      if (!isFine) throw fault(key, `names ${id} in ${key}, which is not among the steps before it`);
    }
  }
  if (step.session && byId.get(step.session)?.each !== undefined)
    throw fault("session", "cannot continue a step that has each");
  if (step.vote && !byId.get(step.vote.ballots)?.schema) throw fault("vote", "needs ballots whose schema has a choice");
}

function knownNames({ spec: { inputs = {}, steps } }: Source): string[] {
  const ofSteps = steps.flatMap(({ id }) => ["result", "error", "data"].map((field) => `steps.${id}.${field}`));
  return ["task", "diff", ...Object.keys(inputs).map((name) => `inputs.${name}`), ...ofSteps];
}
