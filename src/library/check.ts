// JavaScript callers have no types to stop them, and the other faces' parsers do this.
import * as z from "zod/mini";
import { badInput } from "../base/input.ts";
import { TRANSITIONS } from "../board/model/lifecycle.ts";
import { commonRunOptions } from "../board/model/run-options.ts";
import { LEVELS, PRIORITIES } from "../board/model/task.ts";
import type * as Api from "./api.d.ts";

const maybe = z.optional;
const text = maybe(z.string());
const flag = maybe(z.boolean());
const amount = maybe(z.number());
const list = maybe(z.array(z.string()));
const server = z.strictObject({ command: z.string(), args: list, env: maybe(z.record(z.string(), z.string())) });

const RUN_OPTIONS = {
  ...{ as: text, project: text, cwd: text, onWarning: maybe(z.custom((value) => typeof value === "function")) },
  ...commonRunOptions({ text, flag, list, amount }),
  ...{ permissions: text, session: text, fallback: list, fallbackOn: list, args: list },
  schema: maybe(z.record(z.string(), z.unknown())),
  mcpServers: maybe(z.record(z.string(), server)),
  signal: maybe(z.instanceof(AbortSignal)),
} satisfies Record<keyof Api.RunOptions, unknown>;

const SEND_OPTIONS = {
  ...{ subject: z.string(), to: text, body: text, skill: text, reviewer: text, key: text },
  ...{ files: list, after: list, wake: flag, priority: maybe(z.enum(PRIORITIES)), permissions: maybe(z.enum(LEVELS)) },
} satisfies Record<keyof Api.SendOptions, unknown>;

const ARGUMENTS = {
  agent: z.string(),
  agents: z.array(z.string()),
  prompt: z.string(),
  options: z.strictObject(RUN_OPTIONS),
  task: z.strictObject(SEND_OPTIONS),
  id: z.string(),
  action: z.enum(Object.keys(TRANSITIONS)),
  details: z.strictObject({ body: text, to: text, reviewer: text }),
};

export function check(given: Partial<Record<keyof typeof ARGUMENTS, unknown>>): void {
  for (const [name, value] of Object.entries(given)) {
    const [issue] = ARGUMENTS[name as keyof typeof ARGUMENTS].safeParse(value).error?.issues ?? [];
    if (!issue) continue;
    const problem =
      issue.code === "unrecognized_keys"
        ? `has no ${issue.keys.join(" or ")}`
        : `must be ${issue.code === "invalid_value" ? `one of ${issue.values.join(", ")}` : "expected" in issue ? `of the type ${issue.expected}` : "of another type"}`;
    throw badInput(`${[name, ...issue.path].join(".")} ${problem}.`, "See the package's types, or docs/library.md.");
  }
}
