// The verbs as tools. Several verbs may share one.
import { arg } from "../args/arg.ts";
import { type Field, fieldsOn, valuesOf } from "../args/fields.ts";
import { badInput } from "../base/input.ts";
import type { Context } from "../context/context.ts";
import type { Reply } from "../replies/reply.ts";
import { runVerb, type ToolOffer, type Verb } from "../verbs/verb.ts";

export interface Tool extends ToolOffer, Pick<Verb, "isReadOnly" | "isDestructive" | "isOpenWorld"> {
  verbs: Verb[];
  fields: Field[];
}

export function toolsOf(verbs: Verb[]): Tool[] {
  const members = new Map<string, { offer: ToolOffer; verbs: Verb[] }>();
  for (const verb of verbs) {
    if (!verb.mcp) continue;
    const { offer, verbs } = members.get(verb.mcp.name) ?? { offer: verb.mcp, verbs: [] };
    members.set(offer.name, { offer, verbs: [...verbs, verb] });
  }
  return [...members.values()].map(({ offer, verbs }) => ({
    ...offer,
    verbs,
    fields: [...(verbs.length > 1 ? sharedFields(verbs, offer) : verbs.flatMap(toolFields)), ...projectField(offer)],
    isReadOnly: verbs.every((verb) => verb.isReadOnly),
    isDestructive: verbs.some((verb) => verb.isDestructive),
    isOpenWorld: verbs.some((verb) => verb.isOpenWorld),
  }));
}

export function toolFields({ args = {} }: Verb): Field[] {
  return fieldsOn("mcp", args);
}

/** The field that chooses the verb, and then those of all the verbs. Each verb asks for what it needs. */
function sharedFields(verbs: Verb[], { mustChoose }: ToolOffer): Field[] {
  const choices = verbs.flatMap(({ mcp }) => (mcp?.when ? [mcp.when] : []));
  const words = choices.flatMap(([, value]) => (value === true ? [] : value));
  const chooser = words.length > 0 ? arg.choice(words, "", { isRequired: mustChoose }) : arg.flag("");
  const own = verbs.flatMap(toolFields).map((field) => [field.name, { ...field, isRequired: false }] as const);
  return [...fieldsOn("mcp", { [choices[0]?.[0] ?? ""]: chooser }), ...new Map(own).values()];
}

function projectField({ project }: ToolOffer): Field[] {
  return project ? fieldsOn("mcp", { project: arg.text("", { hint: project === true ? undefined : project }) }) : [];
}

export function runTool(
  { verbs }: Tool,
  given: Record<string, unknown>,
  context: Context,
  signal: AbortSignal,
): Promise<Reply> {
  const verb = verbs.find(({ mcp }) => mcp?.when && given[mcp.when[0]] === mcp.when[1]) ?? (verbs[0] as Verb);
  const fields = toolFields(verb);
  // Models fill in fields that they do not mean, but a list that is dropped in silence is lost work.
  const stray = Object.keys(given).find(
    (name) => Array.isArray(given[name]) && given[name].length > 0 && !fields.some((field) => field.name === name),
  );
  if (stray) {
    const taker = verbs.find((other) => toolFields(other).some(({ name }) => name === stray));
    throw badInput(`${verb.mcp?.when?.[1]} takes no ${stray}.`, `Use the action "${taker?.mcp?.when?.[1]}".`);
  }
  const call = { face: "mcp", wantsData: false, signal } as const;
  return runVerb(verb, context, valuesOf(verb.args ?? {}, fields, given, call), call);
}
