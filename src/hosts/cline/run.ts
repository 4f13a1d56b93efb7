import { sumUsage, type Usage } from "../../board/model/usage.ts";
import { prompt } from "../acp/client.ts";
import { valueAt } from "../common/host.ts";
import { isForBoard } from "../launch/bounds.ts";
import { confinedCheck, withChecksNamed } from "../launch/checks.ts";
import type { LaunchContext, LaunchRequest, Permission } from "../launch/launcher.ts";
import { pluginStub, withPlugin } from "../launch/run-plugin.ts";
import { contextOf, numberAt } from "../launch/stream.ts";
import { commandOf, inPlainAcp } from "./dialect.ts";
import { furnish } from "./home.ts";

const WORD_IT_OTHERWISE: Permission = {
  isAllowed: false,
  message:
    "Run one agentbridge command in a call, with plain or single-quoted arguments, or use the agentbridge tools.",
};

export function run(request: LaunchRequest, context: LaunchContext): Promise<void> {
  let total: Usage = {};
  /** Over ACP a denial has no words, and Cline would tell the model to ask its user. */
  const denials: string[] = [];
  const askPermission: LaunchContext["askPermission"] = async (wanted) => {
    const isReport = wanted.kind === "command" && isForBoard(wanted.subject, request.commands);
    const answer = isReport ? WORD_IT_OTHERWISE : await context.askPermission(wanted);
    if (!answer.isAllowed) denials.push(answer.message);
    return answer;
  };
  const questions = {
    denials: () => denials.splice(0),
    usage(question: unknown) {
      const usage = usageIn(question);
      if (valueAt(question, "isOwn") === true) contextOf(usage).forEach(context.emit);
      total = sumUsage(total, usage);
      context.emit({ type: "usage", usage: total });
      return {};
    },
    check(question: unknown) {
      const subject = commandOf(valueAt(question, "input")) ?? "";
      return { instead: confinedCheck({ tool: "run_commands", kind: "command", subject, cwd: request.cwd }, request) };
    },
  };
  const use: Parameters<typeof withPlugin>[2] = (channel) => {
    const plugin = context.file("agentbridge-run.js", pluginStub("cline.mjs", { channel }));
    const { folder, env, model } = furnish(request, plugin);
    const args = [...request.args, "--acp", "--config", folder];
    if (request.effort) args.push("--thinking", request.effort);
    const start: LaunchContext["start"] = (spec) =>
      context.start({ ...spec, args, env, onMessage: (message) => spec.onMessage?.(inPlainAcp(message, model)) });
    // It can only replace its system prompt.
    const text = [withChecksNamed(request).systemPrompt ?? [], request.prompt].flat().join("\n\n");
    const plain = { ...request, prompt: text, systemPrompt: undefined, effort: undefined, model };
    return prompt(plain, { ...context, start, askPermission });
  };
  return withPlugin(request, context, use, questions);
}

/** A reply has no cost if Cline does not know the model's price. */
function usageIn(metrics: unknown): Usage {
  const names = {
    inputTokens: "inputTokens",
    outputTokens: "outputTokens",
    cachedTokens: "cacheReadTokens",
    costUsd: "cost",
  };
  return Object.fromEntries(
    Object.entries(names).flatMap(([ours, its]) => (numberAt(metrics, its) ? [[ours, numberAt(metrics, its)]] : [])),
  );
}
