// A waiter has a ticket beside the settings, and ends once that is gone or another's. There is one for each board and project.
import { lstatSync, mkdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { noteFault } from "../../base/faults.ts";
import { MINUTE } from "../../base/time.ts";
import type { ProcessId } from "../../board/model/run.ts";
import type { Paths } from "../../settings/paths.ts";
import { namesIn, savedJson, saveJson } from "../../system/files.ts";
import { stateOf } from "../../system/process-table.ts";

export interface Ticket {
  waiter: ProcessId;
  /** When it starts a courier. */
  until: number;
}

/** What a waiter is started with. */
export interface Order extends Pick<Ticket, "until"> {
  ticket: string;
  /** The folder whose environment it has. */
  from: string;
  /** From before the plan that it waits for was made. */
  stamp: string;
}

export function ticketsFolder({ trusted }: Paths): string {
  return join(trusted, "waiting");
}

/** `owner` is the path that stands for a project. */
export function ticketPath(owner: string | undefined, paths: Paths): string {
  const project = (owner && lstatSync(owner, { throwIfNoEntry: false })?.ino) ?? 0;
  return join(ticketsFolder(paths), `${boardOf(paths)}${project}.json`);
}

/** By their paths, those of this board whose waiters are still there. */
export function liveTickets(paths: Paths): Map<string, Ticket> {
  const tickets = new Map<string, Ticket>();
  for (const name of namesIn(ticketsFolder(paths))) {
    const path = join(ticketsFolder(paths), name);
    const ticket = name.startsWith(boardOf(paths)) && name.endsWith(".json") ? readTicket(path) : undefined;
    // Where a pid cannot be told from a later one, a waiter that has missed its time has gone.
    if (ticket && stateOf(ticket.waiter) !== "dead" && ticket.until + MINUTE > Date.now()) tickets.set(path, ticket);
  }
  return tickets;
}

export function readTicket(path: string): Ticket | undefined {
  try {
    return savedJson(path);
  } catch (error) {
    noteFault("reading a waiter's ticket", error);
    return undefined;
  }
}

export function saveTicket(path: string, ticket: Ticket): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  saveJson(path, ticket);
}

export function dropTicket(path: string): void {
  rmSync(path, { force: true });
}

/** It changes with the journal and with the settings. Empty once the board has gone. */
export function stampOf({ data, config }: Paths): string {
  const [journal, settings] = [join(data, "activity.jsonl"), config].map((path) =>
    statSync(path, { throwIfNoEntry: false }),
  );
  return journal ? `${journal.size} ${settings?.mtimeMs} ${settings?.size}` : "";
}

function boardOf({ data }: Paths): string {
  return `${statSync(data, { throwIfNoEntry: false })?.ino}-`;
}
