// The arguments that verbs of several features take.
import { PRIORITIES } from "../board/model/task.ts";
import { arg } from "./arg.ts";

const AGE = "an age (30m, 2h, 7d) or an ISO date";

export const since = arg.text(AGE, { placeholder: "time", hint: AGE });
export const everyProject = arg.flag("every project");
export const limit = arg.limit("show at most this many (text lists are capped; JSON is whole)", {
  least: 0,
  most: 1e9,
  isWhole: true,
  mcp: { most: undefined, isWhole: false },
});
export const wake = arg.on("false stores it without waking anybody", {
  cli: { help: "store it, but launch no agent for it" },
});
/** For what never launches an agent. */
export const wakeIdle = { ...wake, cli: { help: "store it, but wake no idle session for it" } };

export const postKey = arg.text("a repeat with this key, within a week, changes nothing", { mcp: false });

/** A task, where the caller may have only one. */
export const someTask = arg.id("the task; may be left out where only one fits", {
  mcp: { name: "task_id" },
  library: { isRequired: true },
});
/** The number of a round or a question. A tool's schema leaves the limits out, since every conversation pays for it. */
export function ordinal(help: string) {
  const mcp = { least: undefined, most: undefined, isWhole: false };
  return arg.number(help, { least: 0, most: 1e6, isWhole: true, mcp });
}
export const days = arg.number("", { least: 0, most: 36_500 });

export const ORDERING_ARGS = {
  priority: arg.choice(PRIORITIES, "normal by default", { placeholder: "level" }),
  reviewer: arg.text("it completes only once this name approves", {
    placeholder: "name",
    hint: "Who must approve, if a review is wanted",
  }),
  after: arg.ids("hold it back until these tasks complete, then deliver it with their results", {
    hint: "Tasks to wait for",
  }),
};
