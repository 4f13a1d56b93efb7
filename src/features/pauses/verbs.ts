import { arg } from "../../args/arg.ts";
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
    stopsWork: true,
    cli: { heading, examples: ["pause", "pause codex --now"] },
    run: lazy(code, "pauseWork"),
  }),
  verb({
    name: "resume",
    summary: "Go on with what was paused",
    args: { agent },
    words: ["agent"],
    cli: { heading, examples: ["resume", "resume codex"] },
    run: lazy(code, "resumeWork"),
  }),
];
