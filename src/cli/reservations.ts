import { badInput } from "../base/input.ts";
import { callerViewOf } from "../context/context.ts";
import { reservationsReply, reservedReply, unreservedReply } from "../features/reservations/replies.ts";
import { reservations, reserve, unreserve } from "../features/reservations/reserve.ts";
import type { Call } from "./command.ts";
import { type ListOptions, limitOf } from "./list-limit.ts";
import { splitList } from "./split-list.ts";

export type ReserveOptions = ListOptions & { minutes?: number };

export function runReserve({ args, options, answer }: Call<ReserveOptions>): Promise<void> {
  const globs = globsIn(args);
  if (globs.length === 0 && options.minutes !== undefined)
    throw badInput("--minutes was given, but no files.", "Run `agentbridge reserve PATH --minutes N`.");
  return answer(async (context) =>
    globs.length > 0
      ? reservedReply(await reserve(context, globs, options.minutes), callerViewOf(context))
      : reservationsReply(await reservations(context, options.all), callerViewOf(context), limitOf(options)),
  );
}

export function runUnreserve({ args, answer }: Call<object>): Promise<void> {
  return answer(async (context) => unreservedReply(await unreserve(context, globsIn(args))));
}

/** An empty shell variable must be refused, and not mean "all". */
function globsIn(args: Call<object>["args"]): string[] {
  return args.flat().flatMap((input = "") => (/^[\s,]*$/.test(input) ? "" : splitList(input)));
}
