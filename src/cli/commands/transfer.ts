import { command } from "../command.ts";

const faces = () => import("../transfer.ts");

export const TRANSFER_COMMANDS = [
  command<{ force?: boolean }>({
    name: "export",
    summary: "Write the whole board to a file that import reads",
    examples: ["export board-backup.json", "export -"],
    define: (save) =>
      save
        .argument("<file>", "where to write it; - is stdout")
        .option("--force", "replace a file that is not an export"),
    run: async (call) => (await faces()).runExport(call),
  }),
  command<{ dryRun?: boolean }>({
    name: "import",
    alias: "migrate",
    summary: "Add the tasks of an export, of the Python agent-bridge or of beads",
    examples: ["import board-backup.json", "import ~/.agent-bridge --dry-run", "import .beads/issues.jsonl"],
    define: (load) =>
      load
        .argument("<path>", "a file or a folder of up to 128 MiB; - is stdin")
        .option("--dry-run", "check it and count what would be added, but store nothing"),
    run: async (call) => (await faces()).runImport(call),
  }),
];
