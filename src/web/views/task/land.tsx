import { GitMerge } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Shape } from "../../../results/named.ts";
import { unlessEmpty, useDraft } from "../../data/drafts.ts";
import { useMe } from "../../data/scope.ts";
import { Check, Choice } from "../../parts/fields.tsx";
import { FormDialog } from "../../parts/form.tsx";
import { LANDINGS } from "../../parts/run-fields.tsx";
import { subjectOf, TASK_STEPS } from "../../parts/steps.ts";

/** All that `land` takes. Its plain button is with the other steps. */
export function LandAs({ task, isOffered }: { task: Shape<"Task">; isOffered: boolean }) {
  // The dialog has to outlast the offer, which ends as soon as the landing begins, to say why that has failed.
  const [isOpen, setOpen] = useState(false);
  const canLand = !useMe().readOnly && isOffered;
  return (
    <>
      {canLand && (
        <button type="button" class="button" aria-haspopup="dialog" onClick={() => setOpen(true)}>
          <GitMerge />
          Land as…
        </button>
      )}
      {isOpen && <LandForm task={task} onClose={() => setOpen(false)} />}
    </>
  );
}

function LandForm({ task, onClose }: { task: Shape<"Task">; onClose(): void }) {
  // The dialog hides the page, and so any round that comes while it is open.
  const [subject] = useState(() => subjectOf(task));
  const { values, bind, clear } = useDraft(`land ${task.id} ${subject.round}`, { mode: "", force: "" });
  const { none: _, ...modes } = LANDINGS;

  async function submit(): Promise<string> {
    const given = { mode: unlessEmpty(values.mode), force: values.force === "yes" || undefined };
    const done = await TASK_STEPS.land.take(subject, given);
    clear();
    return done;
  }

  return (
    <FormDialog title={`Land task ${task.id}`} verb="Land" submit={submit} onClose={onClose}>
      <Choice
        label="Lands"
        options={[["", "As the task or its project says"], ...Object.entries(modes)]}
        {...bind("mode")}
      />
      <Check label="Without a check" {...bind("force")} />
    </FormDialog>
  );
}
