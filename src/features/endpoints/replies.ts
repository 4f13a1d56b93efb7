import { suggest } from "../../base/suggestion.ts";
import { oneLine } from "../../base/text.ts";
import { quiet } from "../../replies/cells.ts";
import type { Reply } from "../../replies/reply.ts";
import type { NamedEndpoint } from "./endpoints.ts";

export function endpointsReply(endpoints: NamedEndpoint[]): Reply {
  const table = {
    header: ["NAME", "URL", "API", "MODEL", "KEY", "HARNESS"],
    rows: endpoints.map((endpoint) => {
      const { name, url, api, model = "", harness = "" } = endpoint;
      return [name, url, quiet(api), oneLine(model), keyOf(endpoint), harness];
    }),
    plain: endpoints.map(lineOf),
  };
  return {
    parts: [table],
    next: suggest("endpoint add", ["NAME", "URL"], { model: "MODEL" }),
    json: () => ({ endpoints: endpoints.map(endpointJson), total: endpoints.length }),
  };
}

export function endpointAddedReply(endpoint: NamedEndpoint & { isNew: boolean }): Reply {
  const { name, url, keyVariable, isNew } = endpoint;
  const isExposed = keyVariable && /^http:\/\/(?!(localhost|127(\.\d+){3}|\[::1\])([:/]|$))/.test(url);
  return {
    parts: [
      `${isNew ? "Added" : "Changed"} ${lineOf(endpoint)}.`,
      ...(isExposed ? ["Warning: over http://, the key crosses the network unencrypted."] : []),
    ],
    next: suggest("ask", [name, "Say hello"]),
    json: () => ({ endpoint: endpointJson(endpoint), isNew }),
  };
}

export function endpointRemovedReply(name: string): Reply {
  return { parts: [`Removed ${name}.`], next: suggest("endpoint list"), json: () => ({ removed: name }) };
}

function lineOf(endpoint: NamedEndpoint): string {
  const { name, url, api, model, keyVariable, harness } = endpoint;
  const facts = [
    model && `model ${oneLine(model)}`,
    keyVariable && `key in ${keyOf(endpoint)}`,
    harness && `in ${harness}`,
  ];
  return [`${name}: ${url}`, `${api} style`, ...facts].filter(Boolean).join(", ");
}

function keyOf({ keyVariable = "", isKeySet }: NamedEndpoint): string {
  return isKeySet === false ? `${keyVariable} (not set)` : keyVariable;
}

function endpointJson(endpoint: NamedEndpoint) {
  const { name, url, api, model = null, keyVariable = null, isKeySet = null, harness = null } = endpoint;
  return { name, url, api, model, keyVariable, isKeySet, harness };
}
