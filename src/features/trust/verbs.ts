import { arg } from "../../args/arg.ts";
import type { CommandOffer } from "../../verbs/verb.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const code = () => import("./handlers.ts");

const TRUST: CommandOffer = {
  heading: "Running agents",
  summary: "List, approve or revoke the repository's hooks, servers and plugins for headless runs",
  examples: ["trust", "trust approve", "trust approve .mcp.json", "trust revoke"],
};

export const TRUST_VERBS = [
  verb({ name: "trust list", summary: "List what needs approval", cli: TRUST, run: lazy(code, "list") }),
  verb({
    name: "trust approve",
    summary: "Approve the repository's settings as they are now",
    args: { paths: arg.repeated("only these") },
    words: ["paths"],
    cli: TRUST,
    run: lazy(code, "approve"),
  }),
  verb({ name: "trust revoke", summary: "Take every approval back", cli: TRUST, run: lazy(code, "revoke") }),
];
