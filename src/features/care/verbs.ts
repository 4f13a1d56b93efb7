import { arg } from "../../args/arg.ts";
import { days } from "../../args/common.ts";
import { lazy, verb } from "../../verbs/verb.ts";

export const CARE_VERBS = [
  verb({
    name: "clean",
    summary: "Move closed tasks to the archive now; nothing is deleted",
    args: {
      days: { ...days, help: "those closed for this long; 7 by default" },
      all: arg.flag("all that are closed"),
      dryRun: arg.flag("only list them"),
    },
    cli: { heading: "Bringing data in and out", examples: ["clean --days 1 --dry-run", "clean --all"] },
    mcp: {
      name: "bridge_clean",
      toolsets: ["team"],
      description: "Archive the tasks that have been closed for `days` (7), or `all` closed ones. Nothing is deleted.",
      project: true,
    },
    run: lazy(() => import("./clean-reply.ts"), "cleanUp"),
  }),
  verb({
    name: "redact",
    summary: "Erase a secret from the board, its history and its logs, for good",
    // A --text would put the secret into the shell's history and the list of processes.
    args: {
      text: arg.prose("the text, of 8 to 16,000 characters; - is stdin", { isFromFile: true, isRequired: true }),
    },
    cli: {
      heading: "Bringing data in and out",
      examples: ["redact --text-file leaked-key.txt", "redact --text-file -"],
    },
    run: lazy(() => import("./redact-reply.ts"), "eraseText"),
  }),
];
