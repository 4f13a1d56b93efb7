import type { Shape } from "../../results/named.ts";
import { pathOf, postWithKey } from "../data/api.ts";
import { idsOf, linesOf, unlessEmpty, useDraft } from "../data/drafts.ts";
import { useHomeProject, useMe } from "../data/scope.ts";
import { Check, PermissionsField, PriorityField, ProjectField, RecipientField, TextField } from "../parts/fields.tsx";
import { Folded, FormDialog, Opener } from "../parts/form.tsx";
import {
  LANDING_DEFAULTS,
  LANDING_LABELS,
  LandingFields,
  landingOf,
  RUN_DEFAULTS,
  RunFields,
  runOptionsOf,
} from "../parts/run-fields.tsx";

export function NewTask() {
  return (
    <Opener label="New task" isPrimary>
      {(close) => <TaskForm onClose={close} />}
    </Opener>
  );
}

function TaskForm({ onClose }: { onClose(): void }) {
  const { ceiling } = useMe();
  const { values, bind, clear } = useDraft("new task", {
    ...{ subject: "", body: "", to: "", reviewer: "", skill: "", after: "", files: "" },
    ...LANDING_DEFAULTS,
    ...RUN_DEFAULTS,
    wake: "yes",
    priority: "normal",
    project: useHomeProject(),
    permissions: ceiling === "full" ? "edit" : ceiling,
  });

  async function submit(): Promise<string> {
    const { project, subject, body, priority, permissions } = values;
    const task = await postWithKey<Shape<"Task">>(pathOf("tasks", { project }), {
      ...{ subject, body, priority, permissions },
      to: unlessEmpty(values.to),
      reviewer: unlessEmpty(values.reviewer),
      skill: unlessEmpty(values.skill.trim()),
      after: idsOf(values.after),
      files: linesOf(values.files),
      wake: values.wake === "yes",
      ...landingOf(values),
      ...runOptionsOf(values),
    });
    clear();
    return `Task ${task.id} is sent to ${task.to ?? "anyone"}.`;
  }

  return (
    <FormDialog title="New task" verb="Send task" submit={submit} onClose={onClose} labels={LANDING_LABELS}>
      <TextField label="Subject" required placeholder="What has to be done" {...bind("subject")} />
      <TextField label="Details" rows={4} {...bind("body")} />
      <div class="columns">
        <RecipientField label="To" unset={["", "Anyone"]} {...bind("to")} />
        <ProjectField {...bind("project")} />
        <PriorityField {...bind("priority")} />
        <PermissionsField {...bind("permissions")} />
      </div>
      <Folded title="More options">
        <div class="columns">
          <RecipientField label="Reviewer" unset={["", "None"]} {...bind("reviewer")} />
          <TextField label="Skill" hint="Picks the agent, if it is for anyone." {...bind("skill")} />
        </div>
        <TextField label="After" hint="The ids of tasks that must be completed first." {...bind("after")} />
        <TextField label="Files" hint="One path a line." rows={2} {...bind("files")} />
        <Check label="Wake the agent" {...bind("wake")} />
      </Folded>
      <Folded title="Its code">
        <LandingFields bind={bind} />
      </Folded>
      <Folded title="Run options">
        <RunFields bind={bind} />
      </Folded>
    </FormDialog>
  );
}
