import { arg } from "../../args/arg.ts";
import { someTask } from "../../args/common.ts";
import { object, text } from "../../results/schema.ts";
import { Tasks, Why } from "../../results/tasks.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const code = () => import("./handlers.ts");

export const DELIVERY_VERBS = [
  verb({
    name: "why",
    summary: "Where a task stands, what was tried, and what would move it",
    args: { id: someTask },
    words: ["id"],
    result: Why,
    cli: { heading: "Reading", examples: ["why 12"] },
    http: { at: "GET /api/tasks/{id}/why", summary: "Why a task stands where it does" },
    run: lazy(code, "explain"),
  }),
  verb({
    name: "wake",
    summary: "Deliver again all that waits for an agent in this project",
    args: { agent: arg.text("its name", { isRequired: true }) },
    words: ["agent"],
    result: object({ ...Tasks.properties, agent: text }),
    cli: { heading: "Team", examples: ["wake codex"] },
    mcp: {
      name: "bridge_wake",
      toolsets: ["team"],
      description: "Deliver again all that waits for an agent, which may start it.",
      project: true,
    },
    http: { at: "POST /api/agents/{name}/wake", summary: "Deliver again all that waits for an agent", canSeeAll: true },
    run: lazy(code, "wakeAgent"),
  }),
];
