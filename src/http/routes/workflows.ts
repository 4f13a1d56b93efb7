import * as z from "zod";
import type { Context } from "../../context/context.ts";
import { checkWorkflowText, FORMATS, openWorkflowFile, saveWorkflowFile } from "../../features/workflows/editor.ts";
import { verdictJson, workflowFileJson } from "../../features/workflows/file-json.ts";
import { listingReply, workflowReply } from "../../features/workflows/replies.ts";
import { resumeWorkflow } from "../../features/workflows/resume.ts";
import { type Begun, handOver, prepareWorkflow, startWorkflow } from "../../features/workflows/start.ts";
import { cancelWorkflow, listWorkflows, showWorkflow } from "../../features/workflows/workflows.ts";
import { all, flag, limit, text } from "../input.ts";
import { route } from "../route.ts";
import { Verdict, Workflow, WorkflowFile, Workflows } from "../shapes.ts";

const word = z.union([z.string(), z.number(), z.boolean()]);
const format = z.enum(FORMATS);

export const WORKFLOW_ROUTES = [
  route({
    at: "GET /api/workflows",
    summary: "The workflows that can be run, and those that have been",
    query: { all, limit },
    reply: Workflows,
    run: async ({ context, query }) => listingReply(await listWorkflows(context, query), query.limit).json(),
  }),
  route({
    at: "POST /api/workflows",
    summary: "Start a workflow. Its `run` steps need the ceiling `full`, or a resume from the command line",
    body: {
      ...{ workflow: z.string().describe("A name, or a file's path"), task: text, snapshots: flag, autoRollback: flag },
      inputs: z.record(z.string(), z.union([word, z.array(word)])).default({}),
      contractFormat: z.enum(["json", "toon"]).optional(),
    },
    reply: Workflow,
    status: 202,
    async run({ context, body }) {
      const given = Object.entries(body.inputs).map(([name, value]) => [name, [value].flat().map(String)]);
      const prepared = await prepareWorkflow(context, { ...body, inputs: Object.fromEntries(given) });
      return detach(await startWorkflow(context, prepared), context);
    },
  }),
  route({
    at: "GET /api/workflows/{id}",
    summary: "A workflow with its steps",
    reply: Workflow,
    run: ({ context, id }) => workflowJson(id, context),
  }),
  route({
    at: "POST /api/workflows/{id}/resume",
    summary: "Go on with a workflow that has failed, or was canceled or interrupted",
    reply: Workflow,
    status: 202,
    run: async ({ context, id }) => detach(await resumeWorkflow(context, id), context),
  }),
  route({
    at: "POST /api/workflows/{id}/cancel",
    summary: "Stop a workflow. It returns once its runs have ended",
    reply: Workflow,
    run: ({ context, id }) => cancelWorkflow(context, id).then(() => workflowJson(id, context)),
  }),
  route({
    at: "POST /api/workflow-files/check",
    summary: "Check the text of a workflow's file",
    body: { text: z.string(), format: format.default("yaml") },
    reply: Verdict,
    isHarmless: true,
    run: ({ body }) => verdictJson(checkWorkflowText(body.text, body.format)),
  }),
  route({
    at: "GET /api/workflow-files/{name}",
    summary: "The file that `workflow run NAME` would run",
    query: { all },
    reply: WorkflowFile,
    run: ({ context, name }) => workflowFileJson(openWorkflowFile(context, name)),
  }),
  route({
    at: "PUT /api/workflow-files/{name}",
    summary: "Save a workflow's file, if it is valid. To change one, send the `version` that was read",
    body: { text: z.string(), format: format.optional(), scope: z.enum(["user", "project"]).optional(), version: text },
    reply: WorkflowFile,
    run: ({ context, name, body }) => workflowFileJson(saveWorkflowFile(context, name, body)),
  }),
];

async function detach(begun: Begun, context: Context): Promise<unknown> {
  await handOver(context, begun);
  return workflowJson(begun.id, context);
}

async function workflowJson(id: string, context: Context): Promise<unknown> {
  return (await workflowReply(await showWorkflow(context, id), context)).json();
}
