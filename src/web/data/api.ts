import type { Shape } from "../../results/named.ts";
import { Cell, storedCell } from "./cell.ts";

export const token = storedCell("sessionStorage", "token");
export const wasTokenRefused = new Cell(false);

export class Refusal extends Error {
  readonly next: string;
  /** 0 where no answer came. */
  readonly status: number;

  constructor(message: string, next = "", status = 0) {
    super(message);
    this.next = next;
    this.status = status;
  }
}

export function asRefusal(error: unknown): Refusal {
  return error instanceof Refusal ? error : new Refusal(error instanceof Error ? error.message : String(error));
}

export type Query = Record<string, string | number | boolean | null | undefined>;

/** A route under `api/`, without the parameters that are unset or empty. */
export function pathOf(segments: string | string[], query: Query = {}): string {
  const path = [segments].flat().map(encodeURIComponent).join("/");
  const given = Object.entries(query).filter(([, value]) => value || value === 0);
  return given.length > 0 ? `${path}?${new URLSearchParams(given.map(([name, value]) => [name, `${value}`]))}` : path;
}

/** Resolves only to a success. */
export async function request(path: string, init: RequestInit = {}, bearer = token.value): Promise<Response> {
  const headers = { ...init.headers, Authorization: `Bearer ${bearer}` };
  const response = await fetch(`api/${path}`, { ...init, headers, cache: "no-store" }).catch(() => {
    throw new Refusal("The server cannot be reached.", "If it has stopped, run `agentbridge ui` again.");
  });
  if (response.ok) return response;
  if (response.status === 401 && bearer === token.value) {
    wasTokenRefused.set(true);
    token.set("");
  }
  // A proxy may answer in its own way.
  const failure: Partial<Shape<"Failure">> | null = await response.json().catch(() => null);
  const message = failure?.error?.message ?? `The server answered with status ${response.status}.`;
  throw new Refusal(message, failure?.error?.next, response.status);
}

export async function get<Answer>(path: string): Promise<Answer> {
  return (await request(path)).json();
}

export async function post<Answer>(path: string, body: object = {}, method = "POST"): Promise<Answer> {
  const headers = { "Content-Type": "application/json" };
  return (await request(path, { method, headers, body: JSON.stringify(body) })).json();
}
