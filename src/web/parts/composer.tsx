import { useRef, useState } from "preact/hooks";
import { useAction } from "../data/action.ts";
import { Refusal } from "../data/api.ts";
import { type Binding, useDraft } from "../data/drafts.ts";
import { useMe } from "../data/scope.ts";
import { Options, useRecipients } from "./fields.tsx";
import { submitOnEnter } from "./form.tsx";
import { Problem } from "./page.tsx";
import { STEPS, type Step, type Subject } from "./steps.ts";

interface Props {
  subject: Subject;
  actions: string[];
  /** The name of the text box. Without one, the steps take no text. */
  prompt?: string;
}

/** Tasks and posts share one series of ids, so a reply begun in one view can be finished in another. */
export function replyKey(id: string): string {
  return `reply ${id}`;
}

/** A text box, and a button for each step that is allowed. */
export function Composer({ subject, actions, prompt }: Props) {
  const draft = useDraft(replyKey(subject.id), { body: "", to: "" });
  const { run, isBusy, refusal } = useAction(replyKey(subject.id));
  const [last, setLast] = useState<Step>();
  const form = useRef<HTMLFormElement>(null);
  if (useMe().readOnly || actions.length === 0) return null;

  function take(step: Step, force?: true): void {
    const { body, to } = draft.values;
    const lack = (field: string, message: string) => {
      form.current?.querySelector<HTMLElement>(`[name=${field}]`)?.focus();
      return new Refusal(message);
    };
    if (step === STEPS.cancel && !confirm(`Cancel task ${subject.id}?`)) return;
    setLast(step);
    run(async () => {
      if (step.ask && !body.trim()) throw lack("body", step.ask);
      if (step.needsRecipient && !to) throw lack("to", "Choose who gets it.");
      const given = { body: prompt && body.trim() ? body : undefined, to: step.needsRecipient ? to : undefined };
      const done = await step.take(subject, { ...given, force });
      if (prompt && step !== STEPS.wake) draft.clear();
      return done;
    });
  }

  const steps = Object.entries(STEPS).filter(([name]) => actions.includes(name));
  // Ctrl+Enter sends what was typed. It never approves, cancels or wakes.
  const [typed] = steps.find(([name]) => ["answer", "guide", "message", "comment"].includes(name)) ?? [];
  const mayForce = last === STEPS.approve && refusal?.status === 409 && actions.includes("approve");
  return (
    <form ref={form} class="composer" onSubmit={(event) => event.preventDefault()} onKeyDown={submitOnEnter}>
      {prompt && <textarea rows={1} aria-label={prompt} placeholder={`${prompt}…`} {...draft.bind("body")} />}
      <div class="row">
        {steps.map(([name, step]) => (
          <span key={name} class="joined">
            {step.needsRecipient && <Assignee {...draft.bind("to")} />}
            <button
              type={name === typed ? "submit" : "button"}
              class={step.isPrimary ? "button primary" : name === "cancel" ? "button quiet" : "button"}
              aria-busy={isBusy && step === last}
              onClick={() => take(step)}
            >
              {step.label}
            </button>
          </span>
        ))}
      </div>
      <Problem of={refusal}>
        {mayForce && last && (
          <button type="button" class="button" onClick={() => take(last, true)}>
            Approve anyway
          </button>
        )}
      </Problem>
    </form>
  );
}

function Assignee(binding: Binding) {
  return (
    <select aria-label="Reassign to" {...binding}>
      <Options of={[["", "Choose…"], ...useRecipients()]} />
    </select>
  );
}
