import { arg } from "../../args/arg.ts";
import { limit } from "../../args/common.ts";
import { MAX_MINUTES } from "../../board/model/reservations.ts";
import type { ToolOffer } from "../../verbs/verb.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const code = () => import("./handlers.ts");

const TOOL: ToolOffer = {
  name: "bridge_reserve",
  toolsets: ["team"],
  description:
    "Reserve files, folders or globs that you will change, so that other agents are warned. " +
    "Without `globs`, lists the reservations. `release` gives them up instead, or all of yours.",
  project: true,
};

export const RESERVATION_VERBS = [
  verb({
    name: "reserve",
    summary: "Tell others which files you are changing; without any, list the reservations",
    args: {
      globs: arg.list("up to 1,000 files, folders or globs with *, ?, ** and {a,b}"),
      minutes: arg.number("how long; by default as long as your claim, or else 60", {
        cli: { least: 0, most: MAX_MINUTES, isWhole: true },
      }),
      all: arg.flag("list those of every work tree", { mcp: false }),
      limit,
    },
    words: ["globs"],
    cli: {
      heading: "Doing work",
      examples: ["reserve src/cart.ts src/api", "reserve 'docs/**/*.{md,png}' --minutes 20", "reserve"],
    },
    mcp: TOOL,
    run: lazy(code, "reserveFiles"),
  }),
  verb({
    name: "unreserve",
    summary: "Give up reservations; without any named, all of yours in this work tree",
    args: { globs: arg.list("as they were reserved, or a folder that holds them") },
    words: ["globs"],
    cli: { heading: "Doing work", examples: ["unreserve src/cart.ts", "unreserve"] },
    mcp: { ...TOOL, when: ["release", true] },
    run: lazy(code, "unreserveFiles"),
  }),
];
