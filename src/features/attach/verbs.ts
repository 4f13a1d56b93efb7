import { arg } from "../../args/arg.ts";
import { lazy, verb } from "../../verbs/verb.ts";

export const ATTACH_VERBS = [
  verb({
    name: "attach",
    summary: "Stop a task's run, and go on with its conversation in the host's own window",
    args: { id: arg.text("a task or a run", { isRequired: true, placeholder: "id" }) },
    words: ["id"],
    cli: {
      heading: "Running agents",
      details: "The task is then yours. `done` hands it in, and `release` gives it back to its agent.",
      examples: ["attach 12", "attach run-31"],
    },
    run: lazy(() => import("./attach.ts"), "attach"),
  }),
];
