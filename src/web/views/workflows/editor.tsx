import { CircleCheck, RotateCcw } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { count } from "../../../base/text.ts";
import type { Shape } from "../../../results/named.ts";
import { useAction } from "../../data/action.ts";
import { get, pathOf, post } from "../../data/api.ts";
import { useDraft } from "../../data/drafts.ts";
import { useResource } from "../../data/resource.ts";
import { go, useLeaveGuard } from "../../data/route.ts";
import { useHomeProject, useMe } from "../../data/scope.ts";
import { Choice, TextField, useInstalled } from "../../parts/fields.tsx";
import { Await, Loading, Page, Problem } from "../../parts/page.tsx";
import { Badge } from "../../parts/status.tsx";
import { Words } from "../../parts/text.tsx";
import { CodeBox, selectLine } from "./code-box.tsx";
import { Preview, useVerdict } from "./editor-preview.tsx";

type File = Shape<"WorkflowFile">;

const starterFor = ([planner = "claude", builder = planner]: string[]) => `name: feature
description: Plan it, ask me, then build it
steps:
  - id: plan
    agent: ${planner}
    prompt: "Write a short plan: {{task}}"

  - id: ok
    after: plan
    approval: "Build this? {{steps.plan.result}}"

  - id: build
    after: ok
    agent: ${builder}
    permissions: edit
    prompt: "{{task}} {{steps.plan.result}}"
`;
const NEW: File = {
  name: "",
  path: "",
  scope: "user",
  format: "yaml",
  replacesBuiltIn: false,
  text: "",
  version: "",
  outline: null,
  problem: null,
};

export function EditorView({ name }: { name?: string }) {
  // A file stays in the project that it was opened in, whatever the switcher says later.
  const [project] = useState(useHomeProject());
  return name ? <Stored name={name} project={project} /> : <Fresh project={project} />;
}

/** Its first text names agents that are installed, so that it is valid. */
function Fresh({ project }: { project: string }) {
  const installed = useInstalled();
  if (installed) return <Editor opened={{ ...NEW, text: starterFor(installed) }} project={project} />;
  return (
    <Page title="New workflow" under="workflows">
      <Loading />
    </Page>
  );
}

function Stored({ name, project }: { name: string; project: string }) {
  const loaded = useResource<File>(pathOf(["workflow-files", name], { project }), "never");
  if (loaded.data) return <Editor opened={loaded.data} project={project} />;
  return (
    <Page title={name} under="workflows">
      <Await on={loaded}>{() => null}</Await>
    </Page>
  );
}

function Editor({ opened, project }: { opened: File; project: string }) {
  const { readOnly } = useMe();
  const [file, setFile] = useState(opened);
  const isNew = !file.name;
  const isCopy = file.scope === "built-in";
  const { values, bind, clear } = useDraft(`editor ${project} ${file.name}`, {
    text: file.text,
    name: file.name,
    scope: isCopy ? "user" : file.scope,
  });
  const verdict = useVerdict(values, file, project, !readOnly);
  const { run, isBusy, refusal: lastRefusal } = useAction();
  // A refusal is about what was sent, and goes once that has been changed.
  const [sent, setSent] = useState("");
  const refusal = sent === JSON.stringify(values) ? lastRefusal : undefined;
  const box = useRef<HTMLTextAreaElement>(null);
  const isChanged = values.text !== file.text;
  useLeaveGuard(isChanged && "Leave, and lose your changes to this workflow?", clear);

  async function save(version: string | undefined): Promise<string> {
    const { text, name, scope } = values;
    const saved = await post<File>(
      pathOf(["workflow-files", name.trim()], { project }),
      { text, scope, version, format: file.format },
      "PUT",
    );
    // What was typed during the request stays.
    if (box.current?.value === text) clear();
    if (isNew) go("editor", saved.name);
    else setFile(saved);
    return `${saved.name} is saved.`;
  }

  function attempt(work: () => Promise<string>): void {
    setSent(JSON.stringify(values));
    run(work);
  }

  function onSubmit(event: Event): void {
    event.preventDefault();
    if (isCopy && !confirm(`Have your copy take the place of the built-in ${file.name}, in every project?`)) return;
    attempt(() => save(isNew ? undefined : file.version));
  }

  const onDisk = () => get<File>(pathOf(["workflow-files", values.name.trim()], { project }));
  const overwrite = async () => save((await onDisk()).version);

  async function restore(): Promise<string> {
    const { keptAs } = await post<{ keptAs: string }>(pathOf(["workflow-files", file.name, "restore"], { project }));
    clear();
    setFile(await onDisk());
    return `The built-in ${file.name} is back. Yours is kept as ${keptAs}.`;
  }

  const tools = !readOnly && (
    <>
      {isChanged && <Badge tone="amber">Unsaved</Badge>}
      {file.replacesBuiltIn && !isChanged && (
        <button type="button" class="button" onClick={() => attempt(restore)}>
          <RotateCcw />
          Restore the built-in
        </button>
      )}
      <button type="submit" form="editor" class="button primary" aria-busy={isBusy}>
        {isCopy ? "Save as yours" : "Save"}
      </button>
    </>
  );
  const scopes: [string, string][] = [["user", "Yours, in every project"]];
  if (project) scopes.push(["project", `The project ${project}`]);
  return (
    <Page title={file.name || "New workflow"} under="workflows" tools={tools} isWide>
      <div class="split editor">
        <form id="editor" class="lines" onSubmit={onSubmit}>
          {isNew ? (
            <div class="columns">
              <TextField label="File name" required placeholder="feature" {...bind("name")} />
              <Choice label="Kept as" options={scopes} {...bind("scope")} />
            </div>
          ) : (
            <p class="meta">{isCopy ? "Built in. A copy that you save takes its place." : <Words of={file.path} />}</p>
          )}
          <Problem of={refusal}>
            {refusal?.status === 409 && (
              <button type="button" class="button" onClick={() => attempt(overwrite)}>
                {isNew ? "Replace it" : "Overwrite it"}
              </button>
            )}
          </Problem>
          <CodeBox box={box} faultyLine={verdict.problem?.line} readOnly={readOnly} {...bind("text")} />
          <Finding verdict={verdict} onJump={(line) => box.current && selectLine(box.current, line)} />
        </form>
        <Preview verdict={verdict} />
      </div>
    </Page>
  );
}

function Finding({ verdict: { outline, problem }, onJump }: { verdict: Shape<"Verdict">; onJump(line: number): void }) {
  const line = problem?.line;
  if (problem) {
    return (
      <Problem of={{ ...problem, next: problem.next.replace(", then repeat the command", "") }}>
        {line && (
          <button type="button" class="button" onClick={() => onJump(line)}>
            Line {line}
          </button>
        )}
      </Problem>
    );
  }
  return (
    outline && (
      <div class="callout" data-tone="green" role="status">
        <CircleCheck />
        <p>Valid, with {count(outline.steps.length, "step")}.</p>
      </div>
    )
  );
}
