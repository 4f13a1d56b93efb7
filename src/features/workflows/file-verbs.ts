// What the dashboard's editor of workflows calls.

import { arg } from "../../args/arg.ts";
import { object, text as path } from "../../results/schema.ts";
import { FORMATS, Verdict, WorkflowFile } from "../../results/workflows.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const code = () => import("./file-json.ts");
const name = arg.text("the workflow's", { isRequired: true });
const text = arg.text("the file's", { isRequired: true });

const scope = arg.choice(["user", "project"], "whose it is");

export const WORKFLOW_FILE_VERBS = [
  verb({
    name: "workflow check",
    summary: "Check the text of a workflow's file, with its agents, levels and schemas",
    args: { text, format: arg.choice(FORMATS, "the text's", { default: "yaml" }), scope },
    result: Verdict,
    isReadOnly: true,
    http: { at: "POST /api/workflow-files/check" },
    run: lazy(code, "checkFile"),
  }),
  verb({
    name: "workflow open",
    summary: "The file that `workflow run NAME` would run",
    args: { name },
    words: ["name"],
    result: WorkflowFile,
    http: { at: "GET /api/workflow-files/{name}", canSeeAll: true },
    run: lazy(code, "openFile"),
  }),
  verb({
    name: "workflow save",
    summary:
      "Save a workflow's file, if it is valid. To change one or replace a built-in, send the `version` that was read",
    args: {
      name,
      text,
      format: arg.choice(FORMATS, "the text's"),
      scope,
      version: arg.text("as it was read"),
    },
    words: ["name"],
    result: WorkflowFile,
    http: { at: "PUT /api/workflow-files/{name}" },
    run: lazy(code, "saveFile"),
  }),
  verb({
    name: "workflow restore",
    summary: "Go back to a built-in workflow. The file that took its place is kept under another name",
    args: { name },
    words: ["name"],
    result: object({ keptAs: path }),
    http: { at: "POST /api/workflow-files/{name}/restore" },
    run: lazy(code, "restoreFile"),
  }),
];
