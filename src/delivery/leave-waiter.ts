// Which process waits for a limit to end. Only a process can keep an environment, so each project gets its own.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { SECOND } from "../base/time.ts";
import { envFolderOf, type Holder, ownerOf, standingIn } from "../runs/rights/ownership.ts";
import { programPath } from "../settings/paths.ts";
import { isTimed, type Step, soonest } from "./step.ts";
import { folderOf } from "./turns.ts";
import { startDetached } from "./waiting/detach.ts";
import { dropTicket, liveTickets, type Order, ticketPath, ticketsFolder } from "./waiting/tickets.ts";

/** A courier stays for a limit that ends this soon. */
export const NEAR = 10 * SECOND;

/** Whether something waits for a time at which no waiter, or none with the holder's own project, starts a courier. */
export function lacksWaiter(steps: Step[], holder: Holder, now: number): boolean {
  const later = laterOf(steps, now);
  if (later.length === 0) return false;
  const own = ownTicket(holder);
  return timeToKeep(later, own, holder) < (liveTickets(holder.paths).get(own)?.until ?? Number.POSITIVE_INFINITY);
}

/** For a courier that is about to end. It leaves a waiter for what is due later, or ends the one that is not needed. */
export async function leaveWaiter(steps: Step[], holder: Holder, now: number, stamp: string): Promise<void> {
  const later = laterOf(steps, now);
  if (later.length === 0 && !existsSync(ticketsFolder(holder.paths))) return;
  const ticket = ownTicket(holder);
  // Dropping it comes before the second look, or two projects could each leave a step to the other.
  if (!Number.isFinite(timeToKeep(later, ticket, holder))) dropTicket(ticket);
  const until = timeToKeep(later, ticket, holder);
  if (!Number.isFinite(until) || liveTickets(holder.paths).get(ticket)?.until === until) return;
  const order: Order = { ticket, until, stamp, from: envFolderOf(holder) };
  // Over hours, V8 would otherwise let the young generation take more than all else.
  const program = ["--max-semi-space-size=1", join(dirname(programPath()), "waiter.cjs")];
  await startDetached([...program, JSON.stringify(order)], holder);
}

function laterOf(steps: Step[], now: number): Step[] {
  return steps.filter((step) => isTimed(step) && step.at > now + NEAR);
}

/** The first of the holder's own steps, and of those that no other waiter is in time for. */
function timeToKeep(steps: Step[], own: string, holder: Holder): number {
  const others = [...liveTickets(holder.paths)].flatMap(([path, { until }]) => (path === own ? [] : { at: until }));
  const isOwn = (step: Step) => {
    const folder = folderOf(step, holder.store.state);
    return folder !== undefined && standingIn(folder, holder) === "own";
  };
  return soonest(steps.filter((step) => step.at < soonest(others) || isOwn(step)));
}

function ownTicket(holder: Holder): string {
  return ticketPath(ownerOf(envFolderOf(holder), holder), holder.paths);
}
