import * as z from "zod";
import { RAW_LOG } from "../../capture/limits.ts";
import { type Tool, text, tool } from "../tool.ts";

/** A host gives up on a call after a minute or so. */
const MAX_LOOK_BACK = 200;

export const RAW_LOG_TOOLS: Record<string, Tool> = {
  read_raw_log: tool({
    description: "The last lines that an agent's terminal showed, from the captures that the user has configured.",
    input: {
      lines: z.number().optional(),
      filter: text.describe("Literal text; | separates alternatives"),
      file: text,
      look_back: z.number().max(MAX_LOOK_BACK).optional().describe(`MB, default ${RAW_LOG.lookBack}`),
    },
    isReadOnly: true,
    run: async ({ look_back, ...request }, context) =>
      (await import("../../features/history/raw-log-reply.ts")).rawLogReply(context, {
        ...request,
        lookBack: look_back,
      }),
  }),
};
