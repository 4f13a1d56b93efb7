import { redact } from "../operations/redact.ts";
import { redactionReply } from "../present/redact.ts";
import type { Call } from "./command.ts";
import { readText, type TextOptions } from "./text-option.ts";

export async function runRedact({ options, answer }: Call<TextOptions>): Promise<void> {
  const text = (await readText(options, "text")) ?? "";
  await answer(async (bridge) => {
    const redaction = await redact(bridge, text);
    if (redaction.failures.length > 0) process.exitCode = 1;
    return redactionReply(redaction);
  });
}
