import type { Shape } from "../../results/named.ts";
import { pathOf, post } from "../data/api.ts";
import { idsOf, linesOf, useDraft } from "../data/drafts.ts";
import { useHomeProject, useMe } from "../data/scope.ts";
import { Choice, PermissionsField, PriorityField, ProjectField, RecipientField, TextField } from "../parts/fields.tsx";
import { FormDialog, Opener } from "../parts/form.tsx";

export function NewTask() {
  return (
    <Opener label="New task" isPrimary>
      {(close) => <TaskForm onClose={close} />}
    </Opener>
  );
}

function TaskForm({ onClose }: { onClose(): void }) {
  const { ceiling } = useMe();
  const { values, bind, set, clear } = useDraft("new task", {
    subject: "",
    body: "",
    to: "",
    reviewer: "",
    after: "",
    files: "",
    key: "",
    wake: "yes",
    priority: "normal",
    project: useHomeProject(),
    permissions: ceiling === "full" ? "edit" : ceiling,
  });

  async function submit(): Promise<string> {
    const { project, subject, body, priority, permissions } = values;
    // It stays with the draft, so that sending again after a lost answer makes no second task.
    const key = values.key || `web-${crypto.getRandomValues(new Uint32Array(3)).join("-")}`;
    set("key", key);
    const task = await post<Shape<"Task">>(pathOf("tasks", { project }), {
      subject,
      body,
      priority,
      permissions,
      key,
      wake: values.wake === "yes",
      to: values.to || undefined,
      reviewer: values.reviewer || undefined,
      after: idsOf(values.after),
      files: linesOf(values.files),
    });
    clear();
    return `Task ${task.id} is sent to ${task.to ?? "anyone"}.`;
  }

  return (
    <FormDialog title="New task" verb="Send task" submit={submit} onClose={onClose}>
      <TextField label="Subject" required placeholder="What has to be done" {...bind("subject")} />
      <TextField label="Details" rows={4} {...bind("body")} />
      <div class="columns">
        <RecipientField label="To" unset={["", "Anyone"]} {...bind("to")} />
        <ProjectField {...bind("project")} />
        <PriorityField {...bind("priority")} />
        <PermissionsField {...bind("permissions")} />
      </div>
      <details>
        <summary>More options</summary>
        <div class="fields">
          <div class="columns">
            <RecipientField label="Reviewer" unset={["", "None"]} {...bind("reviewer")} />
            <Choice
              label="Wake the agent"
              options={[
                ["yes", "Yes"],
                ["no", "No, only store it"],
              ]}
              {...bind("wake")}
            />
          </div>
          <TextField label="After" hint="The ids of tasks that must be completed first." {...bind("after")} />
          <TextField label="Files" hint="One path a line." rows={2} {...bind("files")} />
        </div>
      </details>
    </FormDialog>
  );
}
