import { badInput } from "../base/input.ts";
import { printable, quoted, quotedBlock } from "../base/text.ts";
import type { Context } from "../context/context.ts";
import { endingOf, listingReply, planReply, workflowReply } from "../features/workflows/replies.ts";
import { prepareResume, resumeWorkflow } from "../features/workflows/resume.ts";
import {
  type Begun,
  driveHere,
  handOver,
  prepareWorkflow,
  startWorkflow,
  type WorkflowRequest,
} from "../features/workflows/start.ts";
import { cancelWorkflow, listWorkflows, showWorkflow } from "../features/workflows/workflows.ts";
import type { Reply } from "../replies/reply.ts";
import { print } from "../system/print.ts";
import type { Call } from "./command.ts";
import { Interruption } from "./interruption.ts";
import { type ListOptions, limitOf } from "./list-limit.ts";
import { splitList } from "./split-list.ts";
import { refuseStrayOption } from "./stray-option.ts";
import { readText, type TextOptions } from "./text-option.ts";
import { WorkflowProgress } from "./workflow-progress.ts";

export type WorkflowOptions = Pick<WorkflowRequest, "contractFormat" | "snapshots" | "autoRollback"> &
  TextOptions &
  ListOptions &
  Partial<Record<"planner" | "implementer" | "reviewer" | "finisher" | "judge", string>> & {
    input?: string[];
    dryRun?: boolean;
    detach?: boolean;
    full?: boolean;
    confirmPlan?: boolean;
    maxRevisions?: number;
    maxAttempts?: number;
  };

type WorkflowCall = Call<WorkflowOptions>;

const OPTIONS: Record<string, string[]> = {
  list: ["all", "limit"],
  show: ["full"],
  resume: ["detach", "dryRun"],
  cancel: [],
};

export async function runWorkflow(call: WorkflowCall): Promise<void> {
  const { options, answer } = call;
  const [action = "list", target] = call.args;
  if ((action === "list") !== (target === undefined)) {
    const problem =
      action === "list" ? "takes no argument" : `needs ${action === "run" ? "a name or a file" : "the workflow's id"}`;
    throw badInput(`workflow ${action} ${problem}.`, "Run `agentbridge workflow list`.");
  }
  refuseStrayOption("workflow", action, options, (name) => OPTIONS[action]?.includes(name) ?? true);
  if (target === undefined)
    return answer(async (context) => listingReply(await listWorkflows(context, options), limitOf(options)));
  if (action === "run") return start(call, target, inputsIn(options.input ?? []));
  if (action === "resume" && options.dryRun)
    return answer(async (context) => planReply(await prepareResume(context, target)));
  if (action === "resume") return carryOn(call, (context) => resumeWorkflow(context, target));
  const view = action === "cancel" ? cancelWorkflow : showWorkflow;
  return answer(async (context) => workflowReply(await view(context, target), context, options));
}

export function runPipeline(call: WorkflowCall): Promise<void> {
  const { planner, implementer, reviewer, finisher, maxRevisions, confirmPlan, task, taskFile } = call.options;
  const words = [call.args].flat(2) as string[];
  const dashes = process.argv.indexOf("--");
  const test = dashes < 0 ? [] : process.argv.slice(dashes + 1);
  const [text, ...more] = words.slice(0, words.length - test.length);
  if (more.length > 0 || (text !== undefined && (task ?? taskFile) !== undefined)) {
    throw badInput("There is more than one task.", "Put it in quotes, and a command that tests the work after --.");
  }
  return start(call, "pipeline", { planner, implementer, reviewer, finisher, maxRevisions, confirmPlan, test }, text);
}

export async function runFix(call: WorkflowCall): Promise<void> {
  const [agent, ...command] = [call.args].flat(2) as string[];
  const { maxAttempts, task, taskFile } = call.options;
  const hint = taskFile === undefined ? task : await readText(call.options, "task");
  const options = { ...call.options, task: undefined, taskFile: undefined };
  return start({ ...call, options }, "fix", { agent, command, maxAttempts, hint });
}

export function runEnsemble(call: WorkflowCall): Promise<void> {
  const [agents = "", prompt] = call.args;
  return start(call, "ensemble", { agents: splitList(agents), judge: call.options.judge }, prompt);
}

function inputsIn(pairs: string[]): Record<string, string[]> {
  const inputs = new Map<string, string[]>();
  for (const pair of pairs) {
    const [name = "", value] = pair.split(/=(.*)/s);
    if (value === undefined) throw badInput(`--input ${quoted(pair, 80)} has no value.`, "Write it as NAME=VALUE.");
    inputs.set(name, [...(inputs.get(name) ?? []), value]);
  }
  return Object.fromEntries(inputs);
}

async function start(
  call: WorkflowCall,
  workflow: string,
  given: Record<string, unknown>,
  words?: string,
): Promise<void> {
  const { options, answer } = call;
  const task = (await readText(options, "task")) ?? words;
  const set = Object.entries(given).filter(([, value]) => value !== undefined);
  const inputs = Object.fromEntries(set.map(([name, value]) => [name, [value].flat().map(String)]));
  const prepare = (context: Context) => prepareWorkflow(context, { ...options, workflow, task, inputs });
  if (options.dryRun) return answer(async (context) => planReply(await prepare(context)));
  return carryOn(call, async (context) => startWorkflow(context, await prepare(context)));
}

/** Prints its result on stdout, and all else on stderr. */
async function carryOn({ options, answer }: WorkflowCall, begin: (context: Context) => Promise<Begun>): Promise<void> {
  const interruption = new Interruption();
  try {
    await answer(async (context): Promise<Reply | undefined> => {
      const begun = await begin(context);
      if (options.detach) await handOver(context, begun);
      else {
        const progress = new WorkflowProgress(begun, options.json);
        await driveHere(context, begun, interruption.listen(), (event) => progress.show(event)).finally(() =>
          progress.close(),
        );
      }
      const view = await showWorkflow(context, begun.id);
      const { id, status } = view.task;
      if (!options.detach && status !== "completed") process.exitCode = 1;
      if (options.detach || options.json) return workflowReply(view, context);
      const ending = printable(await endingOf(view.task, context));
      if (status === "completed") await (ending ? print(1, ending) : print(2, `Workflow ${id} is complete.`));
      else {
        const why = ending && `\n${quotedBlock(ending)}`;
        await print(2, `Workflow ${id} ${status === "failed" ? "failed" : `is ${status}`}.${why}`);
      }
      return undefined;
    });
  } finally {
    interruption.passOn();
  }
}
