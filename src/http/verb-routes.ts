// The verbs as routes.
import { isList } from "../args/arg.ts";
import { everyProject } from "../args/common.ts";
import { fieldsOn, valuesOf } from "../args/fields.ts";
import { anything } from "../results/schema.ts";
import { type Call, type RouteOffer, runVerb, type Verb } from "../verbs/verb.ts";
import type { Exchange } from "./common/site.ts";
import { checkLinkToken } from "./guards.ts";
import { placeholdersIn, type Route } from "./route.ts";

/** A class, since an object with a getter of its own would keep each request in memory until the next full collection. */
class HttpCall implements Call {
  readonly face = "http";
  readonly wantsData = true;
  readonly #exchange: Exchange;

  constructor(exchange: Exchange) {
    this.#exchange = exchange;
  }

  /** Asking for it builds the whole request, which costs as much as the rest of a read. */
  get signal(): AbortSignal {
    return this.#exchange.req.raw.signal;
  }
}

export function routesOf(verbs: Verb[]): Route[] {
  return verbs.flatMap((verb) => {
    const { http } = verb;
    return http ? [http.at].flat().map((at) => routeOf(at, verb, http)) : [];
  });
}

function routeOf(
  at: string,
  verb: Verb,
  { summary = verb.summary, status, canSeeAll, needsLinkToken }: RouteOffer,
): Route {
  const { args = {}, words = [], result = anything } = verb;
  const fields = fieldsOn("http", args);
  const inPath = words
    .slice(0, placeholdersIn(at).length)
    .flatMap((key) => fields.filter((field) => field.key === key));
  const others = fields.filter((field) => !inPath.includes(field));
  const isRead = at.startsWith("GET");
  return {
    at,
    summary,
    status,
    query: [...(canSeeAll ? fieldsOn("http", { all: everyProject }) : []), ...(isRead ? others : [])],
    body: isRead || others.length === 0 ? undefined : others,
    reply: result,
    isHarmless: verb.isReadOnly,
    needsLinkToken,
    async run({ context, given, words, c, site }) {
      if (needsLinkToken) checkLinkToken(c, site);
      const placed = inPath.map((field, place) => [field.name, isList(field) ? [words[place]] : words[place]]);
      const call = new HttpCall(c);
      const values = valuesOf(args, fields, { ...given, ...Object.fromEntries(placed) }, call);
      return (await runVerb(verb, context, values, call)).json();
    },
  };
}
