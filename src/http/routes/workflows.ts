import * as z from "zod";
import type { Bridge } from "../../operations/bridge.ts";
import { checkWorkflowText, FORMATS, openWorkflowFile, saveWorkflowFile } from "../../operations/workflow-editor.ts";
import { resumeWorkflow } from "../../operations/workflow-resume.ts";
import { type Begun, handOver, prepareWorkflow, startWorkflow } from "../../operations/workflow-start.ts";
import { cancelWorkflow, listWorkflows, showWorkflow } from "../../operations/workflows.ts";
import { listingReply, workflowReply } from "../../present/workflow.ts";
import { verdictJson, workflowFileJson } from "../../present/workflow-file.ts";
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
    run: async ({ bridge, query }) => listingReply(await listWorkflows(bridge, query), query.limit).json(),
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
    async run({ bridge, body }) {
      const given = Object.entries(body.inputs).map(([name, value]) => [name, [value].flat().map(String)]);
      const prepared = await prepareWorkflow(bridge, { ...body, inputs: Object.fromEntries(given) });
      return detach(await startWorkflow(bridge, prepared), bridge);
    },
  }),
  route({
    at: "GET /api/workflows/{id}",
    summary: "A workflow with its steps",
    reply: Workflow,
    run: ({ bridge, id }) => workflowJson(id, bridge),
  }),
  route({
    at: "POST /api/workflows/{id}/resume",
    summary: "Go on with a workflow that has failed, or was canceled or interrupted",
    reply: Workflow,
    status: 202,
    run: async ({ bridge, id }) => detach(await resumeWorkflow(bridge, id), bridge),
  }),
  route({
    at: "POST /api/workflows/{id}/cancel",
    summary: "Stop a workflow. It returns once its runs have ended",
    reply: Workflow,
    run: ({ bridge, id }) => cancelWorkflow(bridge, id).then(() => workflowJson(id, bridge)),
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
    run: ({ bridge, name }) => workflowFileJson(openWorkflowFile(bridge, name)),
  }),
  route({
    at: "PUT /api/workflow-files/{name}",
    summary: "Save a workflow's file, if it is valid. To change one, send the `version` that was read",
    body: { text: z.string(), format: format.optional(), scope: z.enum(["user", "project"]).optional(), version: text },
    reply: WorkflowFile,
    run: ({ bridge, name, body }) => workflowFileJson(saveWorkflowFile(bridge, name, body)),
  }),
];

async function detach(begun: Begun, bridge: Bridge): Promise<unknown> {
  await handOver(bridge, begun);
  return workflowJson(begun.id, bridge);
}

async function workflowJson(id: string, bridge: Bridge): Promise<unknown> {
  return (await workflowReply(await showWorkflow(bridge, id), bridge)).json();
}
