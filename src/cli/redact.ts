import { redact } from "../features/care/redact.ts";
import { redactionReply } from "../features/care/redact-reply.ts";
import type { Call } from "./command.ts";
import { readText, type TextOptions } from "./text-option.ts";

export async function runRedact({ options, answer }: Call<TextOptions>): Promise<void> {
  const text = (await readText(options, "text")) ?? "";
  await answer(async (context) => {
    const redaction = await redact(context, text);
    if (redaction.failures.length > 0) process.exitCode = 1;
    return redactionReply(redaction);
  });
}
