import { arg } from "../../args/arg.ts";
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
    summary: "Add the tasks of an export, of the Python agent-bridge or of beads",
    args: {
      path: arg.text("a file or a folder of up to 128 MiB; - is stdin", { isRequired: true }),
      dryRun: arg.flag("check it and count what would be added, but store nothing"),
    },
    words: ["path"],
    cli: {
      heading,
      alias: "migrate",
      examples: ["import board-backup.json", "import ~/.agent-bridge --dry-run", "import .beads/issues.jsonl"],
    },
    run: lazy(code, "importBoardFrom"),
  }),
];
