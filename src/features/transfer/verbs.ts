import { arg } from "../../args/arg.ts";
import { SHARED_ARGS } from "../../args/plan-args.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const code = () => import("./handlers.ts");
const heading = "Bringing data in and out";

export const TRANSFER_VERBS = [
  verb({
    name: "export",
    summary: "Write the whole board to a file that import reads",
    args: {
      file: arg.text("where to write it; - is stdout", { isRequired: true }),
      force: arg.flag("replace a file that is not an export"),
    },
    words: ["file"],
    cli: { heading, examples: ["export board-backup.json", "export -"] },
    inTerminal: lazy(code, "exportBoardTo"),
  }),
  verb({
    name: "import",
    summary: "Add the tasks of a Markdown checklist, of GitHub issues, or of another board",
    args: {
      path: arg.text("a file or a folder of up to 384 MiB; - is stdin", { isRequired: true }),
      dryRun: arg.flag("check it and count what would be added, but store nothing"),
      ...SHARED_ARGS,
    },
    words: ["path"],
    cli: {
      heading,
      alias: "migrate",
      details:
        "Another board is an export, the Python agent-bridge or beads. --to and the options after it are for a checklist or\n" +
        "issues. Nobody is woken until `agentbridge wake NAME`.",
      examples: [
        "import PLAN.md --to codex --in-order",
        "import issues.json --to claude --max-cost 2",
        "import board-backup.json",
        "import ~/.agent-bridge --dry-run",
        "import .beads/issues.jsonl",
      ],
    },
    run: lazy(code, "importFrom"),
  }),
];
