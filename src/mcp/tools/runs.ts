import * as z from "zod";
import { toolStem } from "../../base/tool-names.ts";
import { RUN_ENDINGS } from "../../board/model/run.ts";
import { LEVELS } from "../../board/model/task.ts";
import { LIST_LENGTH } from "../../features/items/list-replies.ts";
import type { AskRequest } from "../../features/runs/ask-request.ts";
import type { AgentRequest } from "../../features/runs/choose-agent.ts";
import { flag, id, limit, list, since, type Tool, text, tool } from "../tool.ts";

/** Only a server with this toolset pays for loading the launchers. */
const calls = () => import("./run-calls.ts");
const workflows = () => import("./workflow-calls.ts");

const run_id = z.string();
const amount = z.number().optional();
const BASICS = {
  prompt: z.string().describe("All it needs: it cannot see your conversation"),
  model: text,
  permissions: z.enum(LEVELS).optional().describe("read-only by default"),
  session: text.describe("A run's id, to continue its conversation"),
  cwd: text,
};

export const RUN_TOOLS: Record<string, Tool> = {
  run_agent: tool({
    description: "Ask any agent, with every option. Returns its answer, or within 30 s a run id for wait_run.",
    input: {
      agent: text.describe("A name from `providers`. Without it, `phase` and `needs` choose"),
      phase: text.describe("Such as plan, implement or review"),
      needs: list.describe("Such as images or sandbox"),
      ...BASICS,
      ...{
        effort: text,
        system_prompt: text,
        attach: list,
        offline: flag,
        fork: flag,
        ephemeral: flag,
        worktree: flag,
      },
      schema: z.record(z.string(), z.unknown()).optional().describe("A JSON Schema for the answer"),
      fallback: list.describe("Agents that take over at a rate limit"),
      fallback_on: list,
      ...{ timeout_seconds: amount, max_cost: amount, max_tokens: amount, max_time_seconds: amount },
      min_remaining_percent: amount.describe("Of its quota; also per agent, as in codex@20"),
      ...{ wait_for_quota: flag, max_quota_wait_seconds: amount, account: text },
      dispatch: flag.describe("Return at once"),
    },
    isDestructive: true,
    isOpenWorld: true,
    async run(args, context, signal) {
      const request: AskRequest & AgentRequest = {
        ...{
          ...args,
          systemPrompt: args.system_prompt,
          fallbackOn: args.fallback_on,
          timeoutSeconds: args.timeout_seconds,
        },
        ...{ maxCost: args.max_cost, maxTokens: args.max_tokens, maxTimeSeconds: args.max_time_seconds },
        ...{ minRemainingPercent: args.min_remaining_percent, waitForQuota: args.wait_for_quota },
        maxQuotaWaitSeconds: args.max_quota_wait_seconds,
      };
      return (await calls()).start(context, request, args.dispatch ? undefined : signal);
    },
  }),
  wait_run: tool({
    description: "Wait for a run's answer, for under 30 s. Call again while it is still running.",
    input: { run_id },
    isReadOnly: true,
    run: async (args, context, signal) => (await calls()).wait(context, args.run_id, signal),
  }),
  check_run: tool({
    description: "A run as the board has it: status, answer, child runs and files. Use it to verify a relayed answer.",
    input: { run_id, full: flag },
    isReadOnly: true,
    run: async (args, context) => (await calls()).showRunReply(context, args.run_id, args),
  }),
  cancel_run: tool({
    description: "Stop a run that you asked for, and all that it started.",
    input: { run_id },
    isDestructive: true,
    run: async (args, context) => (await calls()).cancel(context, args.run_id),
  }),
  list_runs: tool({
    description: "This project's runs, newest first. `all` adds the others.",
    input: { agent: text, status: z.enum(["queued", "running", ...RUN_ENDINGS]).optional(), since, all: flag, limit },
    isReadOnly: true,
    run: async (args, context) => (await calls()).list(context, args, args.limit ?? LIST_LENGTH),
  }),
  providers: tool({
    description: "The agents that can be asked, and what each cannot do.",
    input: {},
    isReadOnly: true,
    run: async (_, context) => (await calls()).listProviders(context),
  }),
  check_quota: tool({
    description: "What is left of each agent's quota, and when it resets. Unknown is not available.",
    input: { agent: text, account: text },
    isReadOnly: true,
    isOpenWorld: true,
    run: async (args, context, signal) => (await calls()).checkQuota(context, args, signal),
  }),
  run_workflow: tool({
    description: "Start a workflow: pipeline, review, contribute, fix, ensemble, or a file. Returns within 30 s.",
    input: {
      workflow: z.string().describe("A name, or a file's path"),
      task: text,
      inputs: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())])).optional(),
      ...{ dry_run: flag, detach: flag, snapshots: flag, auto_rollback: flag },
      contract_format: z.enum(["json", "toon"]).optional(),
    },
    isDestructive: true,
    isOpenWorld: true,
    run: async (args, context, signal) => (await workflows()).start(context, args, signal),
  }),
  wait_workflow: tool({
    description: "A workflow's steps and result, once it has ended or needs the person, or within 30 s.",
    input: { workflow_id: id },
    isReadOnly: true,
    run: async (args, context, signal) => (await workflows()).wait(context, args.workflow_id, signal),
  }),
  read_artifact: tool({
    description: "Read a page of a file that check_run lists, such as output.log or changes.patch.",
    input: { run_id, name: z.string(), offset: amount.describe("In bytes; negative counts from the end") },
    isReadOnly: true,
    run: async (args, context) => (await calls()).read(context, args.run_id, args.name, args.offset),
  }),
};

/** The two short forms for one agent. */
export function agentTools(agent: string): [string, Tool][] {
  const name = toolStem(agent);
  const form = (description: string, waits: boolean) =>
    tool({
      description,
      input: BASICS,
      isDestructive: true,
      isOpenWorld: true,
      run: async (args, context, signal) =>
        (await calls()).start(context, { ...args, agent }, waits ? signal : undefined),
    });
  return [
    [`ask_${name}`, form(`Ask ${agent}. Returns its answer, or within 30 s a run id for wait_run.`, true)],
    [`dispatch_${name}`, form(`Start ${agent} and return at once. Its result comes to your inbox.`, false)],
  ];
}
