import { join } from "node:path";
import * as z from "zod/mini";
import { BridgeError } from "../base/errors.ts";
import { jsoncValue } from "../base/jsonc.ts";
import { lineAt } from "../base/text.ts";
import type { Paths } from "./paths.ts";
import { readTextFile } from "./text-file.ts";

const word = z.string().check(z.minLength(1));
const ROUTES = z.strictObject({
  $schema: z.optional(z.string()),
  defaultProvider: z.optional(word),
  routes: z.optional(z.array(z.strictObject({ phase: word, provider: word, reasoningEffort: z.optional(word) }))),
});

export function routesPath({ trusted }: Paths): string {
  return join(trusted, "route-config.json");
}

export function readRoutes(paths: Paths): z.infer<typeof ROUTES> {
  const path = routesPath(paths);
  const refuse = (
    problem: string,
    next = 'It may hold "defaultProvider", and "routes" of "phase", "provider" and "reasoningEffort".',
  ) => new BridgeError("BAD_CONFIG", `${path} ${problem}.`, next);
  const text = readTextFile(path, "AGENTBRIDGE_CONFIG", refuse) ?? "";
  const value = jsoncValue(text, (problem, offset) => refuse(`is ${problem}, on line ${lineAt(text, offset)}`));
  const { data, error } = ROUTES.safeParse(value ?? {});
  if (data) return data;
  const [issue] = error.issues;
  throw refuse(
    `is wrong at ${[...(issue?.path ?? []), ...(issue?.code === "unrecognized_keys" ? issue.keys : [])].join(".") || "its top"}`,
  );
}
