import { useRef, useState } from "preact/hooks";
import { useAction } from "../data/action.ts";
import { Refusal } from "../data/api.ts";
import { type Binding, draftKeys, useDraft } from "../data/drafts.ts";
import { labelsIn } from "../data/labels.ts";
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
  /** Tells one question or round from the next, so that what was typed for one is never offered for another. */
  turn?: string;
  /** Beside the usual ones, or in their place. With these, the buttons are in the order of `actions`. */
  ownSteps?: Record<string, Step>;
  isDisabled?: boolean;
}

/** Tasks and posts share one series of ids, so a reply begun in one view can be finished in another. */
export function replyKey(id: string, turn = ""): string {
  return `reply ${id} ${turn}`;
}

/** A text box, and a button for each step that is allowed. */
export function Composer({ subject, actions, prompt, turn, ownSteps, isDisabled }: Props) {
  const key = replyKey(subject.id, turn);
  const draft = useDraft(key, { body: "", to: "" });
  const form = useRef<HTMLFormElement>(null);
  const { run, isBusy, refusal, canForce } = useAction(key, () => labelsIn(form.current));
  const [last, setLast] = useState<string>();
  if (useMe().readOnly || actions.length === 0) return null;

  function take(name: string, step: Step, force?: true): void {
    const { body, to } = draft.values;
    const lack = (field: string, message: string) => {
      form.current?.querySelector<HTMLElement>(`[name=${field}]`)?.focus();
      return new Refusal(message);
    };
    const question = step === STEPS.cancel ? `Cancel task ${subject.id}?` : step.confirm;
    if (question && !force && !confirm(question)) return;
    setLast(name);
    run(async () => {
      if (step.ask && !body.trim()) throw lack("body", step.ask);
      if (step.needsRecipient && !to) throw lack("to", "Choose who gets it.");
      const given = { body: prompt && body.trim() ? body : undefined, to: step.needsRecipient ? to : undefined };
      const done = await step.take(subject, { ...given, force });
      if (prompt && step !== STEPS.wake) draft.clear();
      return done;
    });
  }

  const steps = Object.entries({ ...STEPS, ...ownSteps }).filter(([name]) => actions.includes(name));
  if (ownSteps) steps.sort(([a], [b]) => actions.indexOf(a) - actions.indexOf(b));
  // Ctrl+Enter sends what was typed. It never approves, allows, cancels or wakes.
  const [typed] = steps.find(([name]) => ["answer", "guide", "message", "comment", "deny"].includes(name)) ?? [];
  const forced = canForce ? steps.find(([name]) => name === last) : undefined;
  return (
    <form ref={form} class="composer" onSubmit={(event) => event.preventDefault()} onKeyDown={submitOnEnter}>
      {prompt && <textarea rows={1} aria-label={prompt} placeholder={`${prompt}…`} {...draft.bind("body")} />}
      <div class="row">
        {steps.map(([name, step]) => (
          <span key={name} class="joined">
            {step.needsRecipient && <Assignee {...draft.bind("to")} />}
            <button
              type={name === typed ? "submit" : "button"}
              class={step.isPrimary ? "button primary" : name.endsWith("cancel") ? "button quiet" : "button"}
              aria-busy={isBusy && name === last}
              disabled={isDisabled}
              // By the second click of two, the next card may have moved under the pointer.
              onClick={({ detail }) => detail < 2 && take(name, step)}
            >
              {step.label}
            </button>
          </span>
        ))}
      </div>
      <Problem of={refusal}>
        {forced && (
          <button type="button" class="button" onClick={() => take(...forced, true)}>
            {forced[1].label} anyway
          </button>
        )}
      </Problem>
    </form>
  );
}

/** What was typed for one question or round is never offered for the next, and is not lost either. */
export function UnsentReplies({ id, turn }: { id: string; turn: string }) {
  // A request has its id for a turn, and a reply to one is shown under Needs you.
  const earlier = draftKeys(replyKey(id)).filter((key) => key !== replyKey(id, turn) && /( \d+){3}$/.test(key));
  return (
    <>
      {earlier.map((key) => (
        <Unsent key={key} name={key} />
      ))}
    </>
  );
}

function Unsent({ name }: { name: string }) {
  const { values, clear } = useDraft(name, { body: "" });
  if (!values.body) return null;
  return (
    <div class="card padded lines">
      <p role="status">A new question or round has come since you wrote this, and it was not sent.</p>
      <textarea aria-label="Your unsent reply" readOnly value={values.body} />
      <div class="row">
        <button type="button" class="button quiet" onClick={clear}>
          Discard
        </button>
      </div>
    </div>
  );
}

function Assignee(binding: Binding) {
  return (
    <select aria-label="Reassign to" {...binding}>
      <Options of={[["", "Choose…"], ...useRecipients()]} />
    </select>
  );
}
