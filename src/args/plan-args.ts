// The arguments of the verbs that make several tasks at once.
import { LEVELS } from "../board/model/task.ts";
import { arg } from "./arg.ts";
import { ORDERING_ARGS } from "./common.ts";
import { LANDING_ARGS, STEP_ARGS, TASK_RUN_ARGS } from "./run-args.ts";

const { priority, reviewer } = ORDERING_ARGS;

/** What holds for each task of a plan or of a checklist. */
const EACH_TASK = {
  to: arg.text("the assignee of each task; without one, anyone may claim them", { placeholder: "name" }),
  priority,
  reviewer,
  permissions: arg.choice(LEVELS, "for a woken agent; edit by default, or the ceiling if lower", {
    placeholder: "level",
  }),
  ...LANDING_ARGS,
  ...TASK_RUN_ARGS,
};

const { to, ...OTHERS } = EACH_TASK;
export const SHARED_ARGS = { to, inOrder: arg.flag("each task waits for the one before it"), ...OTHERS };

export const PLAN_STEPS = arg.objects("the tasks, each with the options of send, and a name for `after` to go by", {
  members: { ...EACH_TASK, ...STEP_ARGS, files: arg.list("the paths that it is about") },
  isRequired: true,
  cli: false,
});
