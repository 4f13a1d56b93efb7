import { Pencil } from "lucide-preact";
import type { Shape } from "../../../results/named.ts";
import { pathOf, post } from "../../data/api.ts";
import { linesOf, unlessEmpty, useDraft } from "../../data/drafts.ts";
import { Check, PriorityField, TextField } from "../../parts/fields.tsx";
import { Folded, FormDialog, Opener } from "../../parts/form.tsx";
import { stillUsedUp } from "../../parts/limits.tsx";
import { BUDGET_DEFAULTS, RUN_DEFAULTS, RunFields, runOptionsOf } from "../../parts/run-fields.tsx";

type Task = Shape<"Task">;

export function EditTask({ task }: { task: Task }) {
  if (task.status === "completed" || task.workflowId) return null;
  return (
    <Opener label="Edit" icon={Pencil}>
      {(close) => <EditForm task={task} onClose={close} />}
    </Opener>
  );
}

function EditForm({ task, onClose }: { task: Task; onClose(): void }) {
  const present = fieldsOf(task);
  const { values, bind, clear } = useDraft(`edit ${task.id}`, present);

  /** Only what differs is sent, so an edit that was made elsewhere meanwhile stays. */
  async function submit(): Promise<string> {
    const { subject, body, priority } = values;
    const wanted = {
      ...{ subject, body, priority, files: unlessEmpty(linesOf(values.files)) },
      ...{ ...runOptionsOf(values), worktree: values.worktree === "yes" || undefined },
    };
    const names = (Object.keys(wanted) as (keyof typeof wanted)[]).filter((name) => values[name] !== present[name]);
    const unset = unlessEmpty(names.filter((name) => wanted[name] === undefined));
    const changes = Object.fromEntries(names.map((name) => [name, wanted[name]]));
    if (names.length > 0) await post(pathOf(["tasks", task.id, "edit"]), { ...changes, unset });
    clear();
    if (names.length === 0) return `Task ${task.id} is like that already.`;
    const warning = names.some((name) => name in BUDGET_DEFAULTS) && (await stillUsedUp(task.id));
    return `Task ${task.id} is changed.${warning ? ` ${warning}` : ""}`;
  }

  return (
    <FormDialog title={`Edit task ${task.id}`} verb="Save" submit={submit} onClose={onClose}>
      <TextField label="Subject" required {...bind("subject")} />
      <TextField label="Details" rows={4} {...bind("body")} />
      <PriorityField {...bind("priority")} />
      <TextField label="Files" hint="One path a line." rows={2} {...bind("files")} />
      <Folded title="Budget and run options">
        <RunFields bind={bind} />
        <Check label="In a worktree, even if a session is open" {...bind("worktree")} />
      </Folded>
    </FormDialog>
  );
}

function fieldsOf({ subject, body, priority, files, options }: Task) {
  const defaults = { ...RUN_DEFAULTS, worktree: "" };
  const textOf = (value: unknown) => (value === true ? "yes" : [value ?? []].flat().join(", "));
  const chosen = Object.fromEntries(Object.keys(defaults).map((name) => [name, textOf(options[name])]));
  return { ...defaults, ...chosen, subject, body, priority, files: files.join("\n") };
}
