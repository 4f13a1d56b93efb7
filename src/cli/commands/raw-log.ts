import { RAW_LOG } from "../../capture/limits.ts";
import type { RawLogRequest } from "../../features/history/raw-log.ts";
import { type CommandSpec, command } from "../command.ts";

export const RAW_LOG_COMMANDS: CommandSpec[] = [
  command<Omit<RawLogRequest, "file">>({
    name: "raw-log",
    summary: "What a terminal showed, from a capture made with script",
    examples: ["raw-log", "raw-log coder.log --lines 40", "raw-log --filter 'error|failed' --look-back 100"],
    define: (rawLog) =>
      rawLog
        .argument("[file]", "a capture; by default those under rawLog.files in the settings")
        .option("-n, --lines <n>", `the last so many, up to ${RAW_LOG.maxLines} (default ${RAW_LOG.lines})`, Number)
        .option("--filter <text>", "only lines with this text, in any letter case; | separates alternatives")
        .option("--look-back <mb>", `read at most this much of the file's end (default ${RAW_LOG.lookBack})`, Number),
    async run({ args: [file], options, answer }) {
      const { rawLogReply } = await import("../../features/history/raw-log-reply.ts");
      await answer((context) => rawLogReply(context, { ...options, file }));
    },
  }),
];
