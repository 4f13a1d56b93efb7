// What a workflow's file may hold. templates/workflow.schema.json is made from this.
import * as z from "zod";
import type { Kind } from "../args/arg.ts";
import { RUN_ARGS } from "../args/run-args.ts";
import { LEVELS } from "../board/model/task.ts";
import { MAX_STEPS } from "../board/model/workflow.ts";

const name = z
  .string()
  .regex(/^[A-Za-z][\w-]{0,63}$/, "must be up to 64 letters, digits, dashes and underscores, starting with a letter");
const text = z.string().optional();
const flag = z.boolean().optional();
const amount = z.number().positive().optional();
const list = z.array(z.string()).optional();
const scalar = z.union([z.string(), z.number(), z.boolean()]);
/** A fraction would lose its spelling. */
const word = z.union([z.string(), z.int(), z.boolean()], "it must be text, so put it in quotes");
const oneOrMore = <Item extends z.ZodType>(item: Item) => z.union([item, z.array(item)]).optional();

const { permissions: _, schema: __, schemaFile: ___, ...SHARED_ARGS } = RUN_ARGS;
const BY_KIND: Partial<Record<Kind, z.ZodType>> = { text, prose: text, flag, list, repeated: list, number: amount };
const SHARED = Object.fromEntries(Object.entries(SHARED_ARGS).map(([key, { kind }]) => [key, BY_KIND[kind]])) as {
  [Key in keyof typeof SHARED_ARGS]: z.ZodOptional<z.ZodType<NonNullable<(typeof SHARED_ARGS)[Key]["value"]>>>;
};

/** As `ask` has them. */
const RUN_OPTIONS = {
  ...SHARED,
  cwd: text,
  // The one amount that may be 0.
  minRemainingPercent: z.number().optional(),
  schema: z
    .union([z.string(), z.record(z.string(), z.unknown())])
    .optional()
    .describe("A JSON Schema, or the path of one"),
  session: name.optional().describe("The step whose session it continues"),
};
export const RUN_OPTION_NAMES = Object.keys(RUN_OPTIONS) as (keyof typeof RUN_OPTIONS)[];

const STEP = z.strictObject({
  id: name,
  after: oneOrMore(name).describe("The steps that must complete first"),
  prompt: text.describe("What an agent is asked"),
  approval: text.describe("What the person is asked"),
  run: z.array(word, "must be a list of arguments, such as [npm, test], and not one string").min(1).optional(),
  vote: z.strictObject({ among: name, ballots: name }).optional().describe("Picks the result that most ballots choose"),
  agent: text,
  phase: text.describe("Chooses the agent through route-config.json"),
  needs: list.describe("What the agent must be able to do"),
  deliver: flag.describe("Send it as an ordinary task, which an open session may take"),
  permissions: z.enum(LEVELS).optional(),
  ...RUN_OPTIONS,
  when: oneOrMore(scalar).describe("It is skipped if any of these is empty, false, no or 0"),
  unless: oneOrMore(scalar).describe("It is skipped if any of these is anything else"),
  each: z
    .union([z.string(), z.array(word)])
    .optional()
    .describe("One step for each {{item}}"),
  retries: z.int().min(0).max(10).optional(),
  optional: flag.describe("If it fails, the workflow goes on"),
  loop: z
    .strictObject({
      to: name,
      max: z.union([z.int(), z.string()]).describe("How often to go back, up to 50"),
      until: z.record(z.string(), scalar).optional().describe("Fields that its data must have"),
    })
    .optional(),
  snapshot: flag.describe("Take a snapshot first"),
});

const INPUT = z.strictObject({
  description: text,
  default: z
    .union([word, z.array(word)])
    .optional()
    .describe("Without one, it must be given"),
  list: flag.describe("It takes several values"),
});

export const SPEC = z.strictObject({
  $schema: text,
  // biome-ignore lint/suspicious/noControlCharactersInRegex: keeping them out is the point
  name: z.string().regex(/^[^\x00-\x1f\x7f-\x9f]{1,100}$/, "must be one line of up to 100 characters"),
  description: text,
  inputs: z.record(name, INPUT.nullable()).optional(),
  snapshots: flag.describe("Take a snapshot before each step that may write"),
  autoRollback: flag.describe("Save the work tree first, and say how to go back to that if it fails"),
  inPlace: flag.describe("Edit the checkout itself, and not a worktree"),
  steps: z.array(STEP).min(1).max(MAX_STEPS, "must be at most 2,000 steps"),
  output: text.describe("Its result; by default that of the last step"),
});

export type Spec = z.infer<typeof SPEC>;
export type StepSpec = z.infer<typeof STEP>;

export const STEP_KEYS = Object.keys(STEP.shape);
export const SPEC_KEYS = [...Object.keys(SPEC.shape), ...Object.keys(INPUT.shape)];
