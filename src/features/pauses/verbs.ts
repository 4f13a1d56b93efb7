import { arg } from "../../args/arg.ts";
import { Limits, Pauses } from "../../results/limits.ts";
import { boolean, object, texts } from "../../results/schema.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const code = () => import("./handlers.ts");

const heading = "Working past a limit";
const agent = arg.text("only this one");

export const PAUSE_VERBS = [
  verb({
    name: "pause",
    summary: "Launch and wake nothing on this machine, until resume",
    args: { agent, now: arg.flag("also stop the runs that are at work, and keep their edits") },
    words: ["agent"],
    result: object({ ...Pauses.properties, stopped: texts, working: texts }),
    stopsWork: true,
    cli: { heading, examples: ["pause", "pause codex --now"] },
    http: { at: "POST /api/pause", needsLinkToken: true },
    run: lazy(code, "pauseWork"),
  }),
  verb({
    name: "resume",
    summary: "Go on with what was paused",
    args: { agent },
    words: ["agent"],
    result: object({ ...Pauses.properties, wasPaused: boolean }),
    cli: { heading, examples: ["resume", "resume codex"] },
    http: { at: "POST /api/resume", needsLinkToken: true },
    run: lazy(code, "resumeWork"),
  }),
  verb({
    name: "paused",
    summary: "Who is paused on this machine",
    result: Pauses,
    http: { at: "GET /api/pause" },
    run: lazy(code, "showPauses"),
  }),
  verb({
    name: "budgets",
    summary: "The day's and the tasks' budgets, and what waits for a limit",
    result: Limits,
    http: { at: "GET /api/limits", canSeeAll: true },
    run: lazy(() => import("./budgets.ts"), "showBudgets"),
  }),
];
