import { Info } from "lucide-preact";
import type { Shape } from "../../../results/named.ts";
import { pathOf, post } from "../../data/api.ts";
import { linesOf, useDraft } from "../../data/drafts.ts";
import { useResource } from "../../data/resource.ts";
import { go } from "../../data/route.ts";
import { useHomeProject, useMe } from "../../data/scope.ts";
import { ProjectField, TextField } from "../../parts/fields.tsx";
import { FormDialog } from "../../parts/form.tsx";
import { Await, Problem } from "../../parts/page.tsx";
import { plain } from "../../parts/text.tsx";

export function StartForm({ name, onClose }: { name: string; onClose(): void }) {
  const { ceiling } = useMe();
  const form = useDraft(`start ${name}`, { task: "", project: useHomeProject() });
  const { project, task } = form.values;
  const file = useResource<Shape<"WorkflowFile">>(pathOf(["workflow-files", name], { project }), "never");
  const inputs = file.data?.outline?.inputs ?? [];
  const given = useDraft(`inputs ${name}`, Object.fromEntries(inputs.map((input) => [input.name, ""])));

  async function submit(): Promise<string> {
    const filled = inputs.flatMap(({ name, list }) => {
      const text = given.values[name] ?? "";
      return text.trim() ? [[name, list ? linesOf(text) : [text]]] : [];
    });
    const body = { workflow: name, task: task.trim() ? task : undefined, inputs: Object.fromEntries(filled) };
    const { workflowId } = await post<Shape<"Workflow">>(pathOf("workflows", { project }), body);
    form.clear();
    given.clear();
    go("workflows", workflowId);
    return `Workflow ${workflowId} has started.`;
  }

  return (
    <FormDialog title={`Start ${plain(name)}`} verb="Start workflow" submit={submit} onClose={onClose}>
      <ProjectField {...form.bind("project")} />
      <Await on={file}>
        {({ outline, problem }) => (
          <>
            <Problem of={problem ?? undefined} />
            {outline?.usesTask && <TextField label="Task" required rows={3} {...form.bind("task")} />}
            <div class="columns">
              {inputs.map(({ name, description, list, default: preset }) => (
                <TextField
                  key={name}
                  label={plain(name)}
                  hint={[description, list && "One value a line"].filter(Boolean).join(". ")}
                  placeholder={preset?.join("\n")}
                  required={preset === null}
                  rows={list ? 2 : undefined}
                  {...given.bind(name)}
                />
              ))}
            </div>
            {ceiling !== "full" && outline?.steps.some(({ kind }) => kind === "run") && (
              <div class="callout" data-tone="gray">
                <Info />
                <p>
                  Its commands run outside any sandbox, so it stops before the first, until you run{" "}
                  <code>agentbridge workflow resume ID</code> in a terminal.
                </p>
              </div>
            )}
          </>
        )}
      </Await>
    </FormDialog>
  );
}
