import { command } from "../command.ts";

export const STATUS_LINE_COMMANDS = [
  command({
    name: "statusline",
    summary: "Record and show Claude Code's quota and context; takes its JSON on stdin",
    examples: ["statusline", "statusline --as reviewer"],
    define: (statusLine) => statusLine,
    run: async () => (await import("../../hook/status-line.ts")).runStatusLine(process.argv.slice(2)),
  }),
];
