import { badInput } from "../../base/input.ts";
import { printable, quotedBlock } from "../../base/text.ts";
import { isOnItsWay } from "../../board/model/landing.ts";
import { inWords } from "../../board/tasks/status-words.ts";
import type { Context } from "../../context/context.ts";
import type { Reply } from "../../replies/reply.ts";
import { Interruption } from "../../system/interruption.ts";
import { print } from "../../system/print.ts";
import { splitList } from "../../system/split-list.ts";
import type { Terminal } from "../../verbs/verb.ts";
import { outcomeOf } from "../items/at-rest.ts";
import { WorkflowProgress } from "./progress.ts";
import { endingOf, planReply, workflowReply } from "./replies.ts";
import { prepareResume, resumeWorkflow } from "./resume.ts";
import { type Begun, driveHere, handOver, prepareWorkflow, startWorkflow, type WorkflowRequest } from "./start.ts";
import { showWorkflow } from "./workflows.ts";

type Start = Omit<WorkflowRequest, "workflow"> & { dryRun?: boolean; detach?: boolean };
type Agents = Partial<Record<"planner" | "implementer" | "reviewer" | "finisher", string>>;

export function runWorkflow(request: Start & { workflow: string }, terminal: Terminal): Promise<void> {
  const prepare = (context: Context) => prepareWorkflow(context, request);
  if (request.dryRun) return terminal.answer(async (context) => planReply(await prepare(context)));
  return carryOn(request, terminal, async (context) => startWorkflow(context, await prepare(context)));
}

export function resumeHere(request: Start & { id: string }, terminal: Terminal): Promise<void> {
  if (request.dryRun) return terminal.answer(async (context) => planReply(await prepareResume(context, request.id)));
  return carryOn(request, terminal, (context) => resumeWorkflow(context, request.id));
}

export function runPipeline(
  request: Start & Agents & { words?: string[]; test?: string[]; maxRevisions?: number; confirmPlan?: boolean },
  terminal: Terminal,
): Promise<void> {
  const { words = [], test = [], planner, implementer, reviewer, finisher, maxRevisions, confirmPlan } = request;
  const [task, ...more] = [...words, ...(request.task === undefined ? [] : [request.task])];
  if (more.length > 0)
    throw badInput("There is more than one task.", "Put it in quotes, and a command that tests the work after --.");
  const inputs = inputsOf({ planner, implementer, reviewer, finisher, maxRevisions, confirmPlan, test });
  return runWorkflow({ ...request, workflow: "pipeline", task, inputs }, terminal);
}

export function runFix(
  {
    agent,
    command,
    maxAttempts,
    task: hint,
    ...request
  }: Start & { agent: string; command: string[]; maxAttempts?: number },
  terminal: Terminal,
): Promise<void> {
  return runWorkflow(
    { ...request, workflow: "fix", inputs: inputsOf({ agent, command, maxAttempts, hint }) },
    terminal,
  );
}

export function runEnsemble(
  { agents, prompt, judge, ...request }: Start & { agents: string; prompt?: string; judge?: string },
  terminal: Terminal,
): Promise<void> {
  const inputs = inputsOf({ agents: splitList(agents), judge });
  return runWorkflow({ ...request, workflow: "ensemble", task: request.task ?? prompt, inputs }, terminal);
}

function inputsOf(given: Record<string, unknown>): Record<string, string[]> {
  const set = Object.entries(given).filter(([, value]) => value !== undefined);
  return Object.fromEntries(set.map(([name, value]) => [name, [value].flat().map(String)]));
}

/** Prints its result on stdout, and all else on stderr. */
async function carryOn(
  { detach }: Start,
  { options, answer }: Terminal,
  begin: (context: Context) => Promise<Begun>,
): Promise<void> {
  const interruption = new Interruption();
  try {
    await answer(async (context): Promise<Reply | undefined> => {
      const begun = await begin(context);
      if (detach) await handOver(context, begun);
      else {
        const progress = new WorkflowProgress(begun, options.json);
        await driveHere(context, begun, interruption.listen(), (event) => progress.show(event)).finally(() =>
          progress.close(),
        );
      }
      const view = await showWorkflow(context, begun.id);
      const { id, status } = view.task;
      const isReady = view.task.landing?.hold?.reason === "waits";
      if (!detach && status !== "completed" && !isReady) process.exitCode = 1;
      if (detach || options.json) return workflowReply(view, context);
      const ending = printable(await endingOf(view.task, context));
      if (view.task.landing?.round) await print(2, printable(await outcomeOf(view.task, context)));
      if (isOnItsWay(view.task)) return undefined;
      if (status === "completed") await (ending ? print(1, ending) : print(2, `Workflow ${id} is complete.`));
      else {
        const why = ending && `\n${quotedBlock(ending)}`;
        await print(2, `Workflow ${id} ${status === "failed" ? "failed" : `is ${inWords(status)}`}.${why}`);
      }
      return undefined;
    });
  } finally {
    interruption.passOn();
  }
}
