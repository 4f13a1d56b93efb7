import * as z from "zod";
import type { Context } from "../context/context.ts";
import type { Reply } from "../replies/reply.ts";

/** The reason of a call's signal if its client has gone without canceling it. */
export const HUNG_UP = "hung up";

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  description: string;
  input: Shape;
  /** It changes no task. It may still record that the caller has seen one. */
  isReadOnly?: boolean;
  /** It can replace files or end processes. A change to the board only adds to the journal. */
  isDestructive?: boolean;
  /** It starts an agent, which talks to its provider. */
  isOpenWorld?: boolean;
  run(args: z.infer<z.ZodObject<Shape>>, context: Context, signal: AbortSignal): Promise<Reply>;
}

export function tool<Shape extends z.ZodRawShape>(definition: Tool<Shape>): Tool {
  return definition;
}

export const text = z.string().optional();
export const flag = z.boolean().optional();
export const list = z.array(z.string()).optional();
export const since = text.describe("An age (30m, 2h, 7d) or an ISO date");
export const limit = z.number().min(0).optional();
// Models send an id as a number as often as not.
export const id = z.preprocess((value) => (typeof value === "number" ? String(value) : value), z.string());
export const task_id = id.optional();
