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

/** Safe to repeat: after a lost answer, the server knows the same request again, and an edited one is a new one. */
export function post<Answer>(path: string, body: object = {}, method = "POST"): Promise<Answer> {
  return withKey(JSON.stringify([path, body]), (key) => send(path, body, method, key));
}

/** For a route that takes a `key`, which also holds if the server has been restarted in between. */
export function postWithKey<Answer>(path: string, body: object): Promise<Answer> {
  return withKey(JSON.stringify([path, body]), (key) => send(path, { ...body, key }, "POST", key));
}

async function send<Answer>(path: string, fields: object, method: string, key: string): Promise<Answer> {
  const body = JSON.stringify(fields);
  // Without content it is a move, which the board refuses a second time, and which may be meant again later.
  const once: Record<string, string> = body === "{}" ? {} : { "Idempotency-Key": key };
  return (await request(path, { method, headers: { "Content-Type": "application/json", ...once }, body })).json();
}

/** The keys of the requests that may or may not have been carried out, by their content. */
const unanswered = new Map<string, string>();

async function withKey<Answer>(content: string, work: (key: string) => Promise<Answer>): Promise<Answer> {
  const key = unanswered.get(content) ?? `web-${crypto.getRandomValues(new Uint32Array(3)).join("-")}`;
  unanswered.set(content, key);
  try {
    const answer = await work(key);
    unanswered.delete(content);
    return answer;
  } catch (error) {
    const { status } = asRefusal(error);
    if (status === 0) {
      const next =
        "Send it again as it is, which cannot store it twice. If the server has stopped, run `agentbridge ui` again.";
      throw new Refusal("No answer came from the server, so this may have been stored.", next);
    }
    if (status < 500) unanswered.delete(content);
    throw error;
  }
}
