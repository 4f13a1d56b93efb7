import { request, token, wasTokenRefused } from "./api.ts";
import { Cell } from "./cell.ts";

export const isRedeeming = new Cell(false);

/** Moves a token or a ticket out of the address, so that it is neither bookmarked nor shared. */
export function takeCredentials(): void {
  const [given, ticket] = [secretIn(location.hash, "token"), secretIn(location.hash, "ticket")];
  if (given || ticket) history.replaceState(null, "", "#/");
  if (given) signIn(given);
  else if (ticket) void redeem(ticket);
}

export function signIn(secret: string): void {
  // Anything else cannot go into a header.
  const isUsable = /^[ -~]+$/.test(secret);
  wasTokenRefused.set(!isUsable);
  token.set(isUsable ? secret : "");
}

/** The token or the ticket in an address. */
export function secretIn(address: string, kind: "token" | "ticket"): string | null {
  return new URLSearchParams(address.split("#")[1]).get(kind);
}

async function redeem(ticket: string): Promise<void> {
  isRedeeming.set(true);
  try {
    const response = await request("session", { method: "POST" }, ticket);
    signIn((await response.json()).token);
  } catch {
    wasTokenRefused.set(true);
  } finally {
    isRedeeming.set(false);
  }
}
