import type { Endpoint } from "./launcher.ts";

/** What comes before `/chat/completions` or `/messages`. A server may keep its API under a path other than `/v1`. */
export function apiBase({ url }: Endpoint): string {
  const { origin, pathname } = new URL(url);
  const path = pathname.replace(/\/+$/, "");
  return origin + (path === "" ? "/v1" : path.replace(/\/(chat\/completions|messages)$/, ""));
}
