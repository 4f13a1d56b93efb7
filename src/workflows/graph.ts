// Turns a file and its inputs into the steps that become tasks, or says where the file is wrong.

import { badInput, didYouMean } from "../base/input.ts";
import { quoted } from "../base/text.ts";
import { describeCycle, findCycle } from "../board/inbox/dependencies.ts";
import { MAX_STEPS } from "../board/model/workflow.ts";
import { checkSteps } from "./check-steps.ts";
import type { Path, Source } from "./source.ts";
import type { StepSpec } from "./spec.ts";
import type { Assignment } from "./started.ts";
import { fillGiven, fillList, type Givens, type Inputs, isTrue, placeholdersIn } from "./template.ts";

const MAX_ROUNDS = 50;

export interface Step {
  /** Its id, and with `each` its number. */
  name: string;
  index: number;
  spec: StepSpec;
  /** Where it stands in the file. */
  at: Path;
  after: number[];
  givens: Givens;
  /** Its inputs alone say that it is skipped. */
  isOff: boolean;
  /** The steps that a loop does again, itself included, and how often. */
  loop?: { body: number[]; max: number };
}

export interface Graph {
  source: Source;
  givens: Givens;
  steps: Step[];
  /** One id has several steps if it has `each`. */
  byId: Map<string, Step[]>;
}

/** Fills in the defaults, and refuses what the file does not declare. */
export function inputsFor({ spec }: Source, given: Record<string, string[]>): Inputs {
  const declared = spec.inputs ?? {};
  const names = Object.keys(declared);
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const next = names.length > 0 ? `Its inputs are: ${names.join(", ")}.` : "It takes none.";
    throw badInput(`${spec.name} has no input ${quoted(unknown, 80)}.${didYouMean(unknown, names)}`, next);
  }
  return Object.fromEntries(
    Object.entries(declared).map(([name, input]) => {
      const values = Object.hasOwn(given, name)
        ? given[name]
        : input?.default === undefined
          ? undefined
          : [input.default].flat();
      if (!values) throw badInput(`${spec.name} needs the input ${name}.`, `Add --input ${name}=VALUE.`);
      if (input?.list || Array.isArray(input?.default)) return [name, values.map(String)];
      if (values.length > 1) throw badInput(`The input ${name} takes one value.`, "Give it once.");
      return [name, String(values[0] ?? "")];
    }),
  );
}

export function graphOf(source: Source, givens: Givens): Graph {
  const specs = source.spec.steps;
  const ancestry = ancestryOf(source);
  checkSteps(source, givens, ancestry);

  const steps: Step[] = [];
  const byId = new Map<string, Step[]>();
  for (const [place, spec] of specs.entries()) {
    const at = ["steps", place];
    const items = spec.each === undefined ? [undefined] : fillList([spec.each].flat(), givens);
    if (items.length === 0) throw source.fault([...at, "each"], `each of ${spec.id} has no items.`, "Give it some.");
    if (steps.length + items.length > MAX_STEPS) throw source.fault(at, "with each, there are more than 2,000 steps.");
    const own = items.map((item, number): Step => {
      const step = { spec, at, after: [], givens: { ...givens, item }, index: steps.length + number };
      return { ...step, name: item === undefined ? spec.id : `${spec.id}.${number + 1}`, isOff: isOff(step) };
    });
    steps.push(...own);
    byId.set(spec.id, own);
  }
  const indexesOf = (ids: string[]) => ids.flatMap((id) => byId.get(id) ?? []).map(({ index }) => index);
  for (const step of steps) {
    const { id, after = [], loop } = step.spec;
    step.after = indexesOf([...new Set([after].flat())]);
    const [program = ""] = fillList(step.spec.run ?? ["none"], step.givens);
    if (!step.isOff && /^$|^[^/\\]*\s/.test(program)) {
      const next = "Give each argument by itself: [npm, test], or --input once for each.";
      throw source.fault(
        [...step.at, "run"],
        `${quoted(program, 80)} is no program's name, and no shell splits it.`,
        next,
      );
    }
    if (!loop) continue;
    const max = fillGiven(String(loop.max), givens);
    if (!/^\d+$/.test(max) || Number(max) > MAX_ROUNDS) {
      throw source.fault(
        [...step.at, "loop", "max"],
        `max is ${quoted(max, 40)}, and must be a whole number from 0 to ${MAX_ROUNDS}.`,
      );
    }
    step.loop = { max: Number(max), body: indexesOf(ancestry.between(loop.to, id)) };
  }
  return { source, givens, steps, byId };
}

/** A schema that has a file of its own is known only once its step has been assigned. */
export function checkSchemaFiles({ source, givens, steps }: Graph, assignments: (Assignment | null)[]): void {
  const schemas = new Map<string, unknown>();
  for (const { spec, index } of steps) {
    const json = typeof spec.schema === "string" && assignments[index]?.job?.schema;
    if (json) schemas.set(spec.id, JSON.parse(json));
  }
  if (schemas.size > 0) checkSteps(source, givens, ancestryOf(source), schemas);
}

/** Each text, and what it must come to for the step to be done. */
export function conditionsOf({ when = [], unless = [] }: StepSpec): [template: string, wanted: boolean][] {
  const all = (texts: unknown, wanted: boolean) =>
    [texts].flat().map((text): [string, boolean] => [String(text), wanted]);
  return [...all(when, true), ...all(unless, false)];
}

function isOff({ spec, givens }: Pick<Step, "spec" | "givens">): boolean {
  const isKnown = (condition: string) => placeholdersIn(condition).every((name) => !/^(steps\.|diff$)/.test(name));
  return conditionsOf(spec).some(([text, wanted]) => isKnown(text) && isTrue(fillGiven(text, givens)) !== wanted);
}

export interface Ancestry {
  has(id: string): boolean;
  /** Whether `first` is complete whenever `second` begins. */
  precedes(first: string, second: string): boolean;
  /** Both, and every step on a way from one to the other. */
  between(first: string, last: string): string[];
}

function ancestryOf({ spec: { steps }, fault }: Source): Ancestry {
  const places = new Map<string, number>();
  for (const [place, { id }] of steps.entries()) {
    if (places.has(id)) throw fault(["steps", place, "id"], `two steps have the id ${id}.`);
    places.set(id, place);
  }
  const afterOf = (id: string) => [steps[places.get(id) ?? -1]?.after ?? []].flat();
  for (const [id, place] of places) {
    const unknown = afterOf(id).find((other) => !places.has(other));
    if (unknown)
      throw fault(["steps", place, "after"], `there is no step ${unknown}.${didYouMean(unknown, [...places.keys()])}`);
  }
  const cycle = findCycle(places.keys(), afterOf);
  if (cycle) {
    const at = ["steps", places.get(cycle[0] ?? "") ?? 0, "after"];
    throw fault(
      at,
      `these steps wait for each other: ${describeCycle(cycle)}.`,
      "To go back to an earlier step, use loop.",
    );
  }

  const bit = (id: string) => 1n << BigInt(places.get(id) ?? 0);
  const known = new Map<string, bigint>();
  const ancestors = (id: string): bigint => {
    let found = known.get(id) ?? 0n;
    if (!known.has(id)) for (const other of afterOf(id)) found |= ancestors(other) | bit(other);
    known.set(id, found);
    return found;
  };
  const precedes = (first: string, second: string) => (ancestors(second) & bit(first)) !== 0n;
  const leadsTo = (first: string, second: string) => first === second || precedes(first, second);
  return {
    has: (id) => places.has(id),
    precedes,
    between: (first, last) => [...places.keys()].filter((id) => leadsTo(first, id) && leadsTo(id, last)),
  };
}
