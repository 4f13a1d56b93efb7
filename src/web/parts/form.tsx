import { Plus, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAction } from "../data/action.ts";
import { type Labels, labelsIn } from "../data/labels.ts";
import { useMe } from "../data/scope.ts";
import { Problem } from "./page.tsx";
import type { Icon } from "./status.tsx";
import { Sentence } from "./text.tsx";

interface FieldProps {
  label: string;
  hint?: string;
  /** Gets the attributes that tie the control to its label and hint. */
  children(control: { id: string; "aria-describedby"?: string }): ComponentChildren;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <small id={`${id}-hint`}>
          <Sentence of={hint} />
        </small>
      )}
    </div>
  );
}

/** Ctrl+Enter, or Cmd+Enter, presses a form's first button. */
export function submitOnEnter(event: KeyboardEvent & { currentTarget: HTMLFormElement }): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.currentTarget.querySelector<HTMLElement>("button[type=submit]")?.click();
}

interface OpenerProps {
  label: string;
  icon?: Icon;
  isPrimary?: boolean;
  children(close: () => void): ComponentChildren;
}

/** A button that opens a dialog. A read-only page has none. */
export function Opener({ label, icon: Icon = Plus, isPrimary, children }: OpenerProps) {
  const [isOpen, setOpen] = useState(false);
  if (useMe().readOnly) return null;
  return (
    <>
      <button
        type="button"
        class={isPrimary ? "button primary" : "button"}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        <Icon />
        {label}
      </button>
      {isOpen && children(() => setOpen(false))}
    </>
  );
}

interface DialogProps {
  title: string;
  verb: string;
  /** Resolves to the words that confirm it. */
  submit(): Promise<string>;
  onClose(): void;
  /** For an error that names a flag: a control that is named as the request's field needs no entry. */
  labels?: Labels;
  children: ComponentChildren;
}

export function FormDialog({ title, verb, submit, onClose, labels, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const { run, isBusy, refusal } = useAction(undefined, () => ({ ...labelsIn(dialog.current), ...labels }));
  const close = () => dialog.current?.close();
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("input, textarea, select")?.focus();
  }, []);

  function onSubmit(event: Event): void {
    event.preventDefault();
    run(async () => {
      const done = await submit();
      close();
      return done;
    });
  }

  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form onSubmit={onSubmit} onKeyDown={submitOnEnter} onInvalidCapture={unfold}>
        <header>
          <h2>{title}</h2>
          <button type="button" class="button quiet square" aria-label="Close" onClick={close}>
            <X />
          </button>
        </header>
        <div class="fields">{children}</div>
        <footer>
          <Problem of={refusal} />
          <button type="submit" class="button primary" aria-busy={isBusy}>
            {verb}
          </button>
        </footer>
      </form>
    </dialog>
  );
}

/** A browser can point at a wrong field only if that is in sight. */
function unfold({ target }: Event): void {
  if (target instanceof Element) target.closest("details")?.setAttribute("open", "");
}

/** The part of a form that most people leave alone. */
export function Folded({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <details>
      <summary>{title}</summary>
      <div class="fields">{children}</div>
    </details>
  );
}

/** A button that acts at once, and says beside itself why it could not. A read-only page has none. */
export function Deed({ label, icon: Icon, work }: { label: string; icon?: Icon; work(): Promise<string> }) {
  const { run, isBusy, refusal } = useAction();
  if (useMe().readOnly) return null;
  return (
    <>
      <button type="button" class="button" aria-busy={isBusy} onClick={() => run(work)}>
        {Icon && <Icon />}
        {label}
      </button>
      <Problem of={refusal} />
    </>
  );
}

interface SegmentsProps<Value> {
  label: string;
  options: [Value, string][];
  value: Value;
  onChange(value: Value): void;
}

export function Segments<Value>({ label, options, value, onChange }: SegmentsProps<Value>) {
  return (
    <fieldset class="segments" aria-label={label}>
      {options.map(([option, text]) => (
        <button key={text} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}
