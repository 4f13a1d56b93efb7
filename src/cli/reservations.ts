import { badInput } from "../board/input.ts";
import { situationOf } from "../operations/bridge.ts";
import { reservations, reserve, unreserve } from "../operations/reserve.ts";
import { reservationsReply, reservedReply, unreservedReply } from "../present/reservations.ts";
import type { Call } from "./command.ts";
import { type ListOptions, limitOf } from "./list-limit.ts";
import { splitList } from "./split-list.ts";

export type ReserveOptions = ListOptions & { minutes?: number };

export function runReserve({ args, options, answer }: Call<ReserveOptions>): Promise<void> {
  const globs = globsIn(args);
  if (globs.length === 0 && options.minutes !== undefined)
    throw badInput("--minutes was given, but no files.", "Run `agentbridge reserve PATH --minutes N`.");
  return answer(async (bridge) =>
    globs.length > 0
      ? reservedReply(await reserve(bridge, globs, options.minutes), situationOf(bridge))
      : reservationsReply(await reservations(bridge, options.all), situationOf(bridge), limitOf(options)),
  );
}

export function runUnreserve({ args, answer }: Call<object>): Promise<void> {
  return answer(async (bridge) => unreservedReply(await unreserve(bridge, globsIn(args))));
}

/** An empty shell variable must be refused, and not mean "all". */
function globsIn(args: Call<object>["args"]): string[] {
  return args.flat().flatMap((input = "") => (/^[\s,]*$/.test(input) ? "" : splitList(input)));
}
