import { Trash2 } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { MAX_COMMENT_CHARACTERS } from "../../board/tasks/calls.ts";
import { Who } from "../parts/names.tsx";
import { Badge } from "../parts/status.tsx";
import { Age, Prose, Words } from "../parts/text.tsx";
import { visibleCode } from "./lines/pieces.ts";
import { type Draft, drop, keep, keyOf, type Notebook, useNote } from "./notes.ts";
import { placeText, type Remark } from "./places.ts";

/** One that has been sent. Away from its line, it quotes the code. */
export function SentComment({ of: { by, at, body, line }, isAway }: { of: Remark; isAway?: boolean }) {
  return (
    <div class="card remark">
      <div class="row meta">
        <Who name={by} />
        {line.round ? <Badge>Round {line.round}</Badge> : null}
        <Age at={at} />
      </div>
      {isAway && <Quote of={line} />}
      <Prose of={body} />
    </div>
  );
}

function Quote({ of }: { of: Remark["line"] | Draft }) {
  return (
    <div class="quote">
      <span class="meta">
        <Words of={of.path} />, {placeText(of)}
      </span>
      <span class="mono clip">{visibleCode(of.code)}</span>
    </div>
  );
}

/** It is kept as it is typed. */
export function DraftComment({ notebook, name }: { notebook: Notebook; name: string }) {
  const draft = useNote(notebook, ({ drafts }) => drafts[name]);
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    // Only a line's own button gives the focus away, and not a file that is opened again.
    if (box.current && gutterAbove(box.current).includes(document.activeElement as HTMLElement)) box.current.focus();
  }, []);
  if (!draft) return null;

  function leave(isDropped: boolean): void {
    if (box.current) gutterAbove(box.current).at(-1)?.focus();
    if (draft && isDropped) drop(notebook, [draft]);
  }

  function onKeyDown({ key, ctrlKey, metaKey }: KeyboardEvent): void {
    if (key === "Escape" || (key === "Enter" && (ctrlKey || metaKey))) leave(!draft?.body.trim());
  }

  return (
    <div class="card remark draft">
      <textarea
        ref={box}
        name={name}
        rows={2}
        maxLength={MAX_COMMENT_CHARACTERS}
        aria-label={`Your comment on ${placeText(draft)}`}
        placeholder={`Your comment on ${placeText(draft)}…`}
        value={draft.body}
        onInput={({ currentTarget }) => keep(notebook, { ...draft, body: currentTarget.value })}
        onKeyDown={onKeyDown}
      />
      <div class="row meta">
        <Badge tone="amber">Draft</Badge>
        <span class="grow">It is sent when you finish the review.</span>
        <Discard of={draft} onClick={() => leave(true)} />
      </div>
    </div>
  );
}

function gutterAbove(box: Element): HTMLElement[] {
  return [...(box.closest(".remarks")?.previousElementSibling?.querySelectorAll<HTMLElement>("button.numbers") ?? [])];
}

/** Away from their lines, of which some may not be on screen. */
export function DraftList({ drafts, notebook }: { drafts: Draft[]; notebook: Notebook }) {
  if (drafts.length === 0) return null;
  return (
    <ul class="card list drafts">
      {drafts.map((draft) => (
        <li key={keyOf(draft)}>
          <div class="grow lines">
            <Quote of={draft} />
            <Prose of={draft.body} />
          </div>
          <Discard of={draft} onClick={() => drop(notebook, [draft])} />
        </li>
      ))}
    </ul>
  );
}

function Discard({ of, onClick }: { of: Draft; onClick(): void }) {
  return (
    <button
      type="button"
      class="button quiet square"
      aria-label={`Discard the comment on ${placeText(of)}`}
      onClick={onClick}
    >
      <Trash2 />
    </button>
  );
}
