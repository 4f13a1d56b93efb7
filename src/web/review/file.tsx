import { ChevronDown, ChevronRight, FlaskConical, ShieldAlert } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { shorten } from "../../base/text.ts";
import { visible } from "../../base/visible.ts";
import { labelOf } from "../parts/format.ts";
import { Size } from "../parts/landing.tsx";
import { Badge } from "../parts/status.tsx";
import { DraftComment, SentComment } from "./comments.tsx";
import { Hunks } from "./hunks.tsx";
import { jumpTo } from "./jump.ts";
import type { ChangedFile, Line } from "./lines/patch.ts";
import { type Draft, keep, keyOf, setViewed, useNote } from "./notes.ts";
import { lineOf, placeOf, type Remark } from "./places.ts";
import { markOf, type Sitting } from "./sitting.ts";

interface Props {
  file: ChangedFile;
  sitting: Sitting;
  remarks: Remark[];
  hasConflict: boolean;
}

const MAX_QUOTED_CHARACTERS = 300;

export function FileDiff({ file, sitting, remarks, hasConflict }: Props) {
  const { path, from, change, role } = file;
  const { notebook } = sitting;
  const mark = markOf(file, sitting);
  const isViewed = useNote(notebook, ({ viewed }) => viewed.includes(mark));
  const [isChosenOpen, setOpen] = useState<boolean>();
  const isOpen = isChosenOpen ?? !(isViewed || role === "generated");
  // For its height until it has been on screen.
  const rows = isOpen ? file.hunks.reduce((sum, { length }) => sum + length + 1, 0) : 0;

  function onViewed({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    // From the middle of a long file, closing it would leave the reader some files further down.
    const section = currentTarget.closest("section");
    if (section && section.getBoundingClientRect().top < 0) section.scrollIntoView();
    setOpen(undefined);
    setViewed(notebook, mark, currentTarget.checked);
  }

  return (
    <section id={anchorOf(path)} class="card file" style={{ "--rows": rows }}>
      <header>
        <h3>
          <button type="button" class="opener" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {isOpen ? <ChevronDown /> : <ChevronRight />}
            <span class="mono">
              {from !== null && <bdi class="former">{visible(from)} → </bdi>}
              <bdi>{visible(path)}</bdi>
            </span>
          </button>
        </h3>
        {change !== "modified" && <Badge>{labelOf(change)}</Badge>}
        <Role of={role} />
        {hasConflict && <Badge tone="red">Conflicts</Badge>}
        <Size added={file.added} removed={file.removed} />
        <label class="check">
          <input type="checkbox" checked={isViewed} onChange={onViewed} />
          Viewed
        </label>
      </header>
      {isOpen && <Body file={file} sitting={sitting} remarks={remarks} />}
    </section>
  );
}

function anchorOf(path: string): string {
  return `file-${encodeURIComponent(path)}`;
}

/** The address is the router's, so this is no link. */
export function goToFile(path: string): void {
  const section = document.getElementById(anchorOf(path));
  if (!section) return;
  jumpTo(section);
  section.querySelector("button")?.focus({ preventScroll: true });
}

function Role({ of }: { of: ChangedFile["role"] }) {
  if (of === null) return null;
  if (of === "generated") return <Badge>Generated</Badge>;
  return (
    <Badge tone="amber" icon={of === "test" ? FlaskConical : ShieldAlert}>
      {of === "test" ? "Test" : "Part of the check"}
    </Badge>
  );
}

function Body({ file, sitting, remarks }: Omit<Props, "hasConflict">) {
  const { notebook, round, since, canComment, isSplit } = sitting;
  const { path } = file;
  const draftAt = (line: Line): Draft => {
    const place = placeOf(line);
    const code = shorten(line.text.trim(), MAX_QUOTED_CHARACTERS);
    return { ...place, path, round, since: place.side === "old" ? since : undefined, code, body: "" };
  };
  const own = useNote(notebook, ({ drafts }) =>
    Object.entries(drafts)
      .flatMap(([key, draft]) => (draft.path === path ? key : []))
      .join("\n"),
  );

  const under = new Map<Line | undefined, VNode[]>();
  const put = (line: Line | undefined, comment: VNode) => under.set(line, [...(under.get(line) ?? []), comment]);
  for (const [index, remark] of remarks.entries()) {
    const line = lineOf(remark, file);
    put(line, <SentComment key={index} of={remark} isAway={!line} />);
  }
  for (const line of own && canComment ? file.hunks.flat() : []) {
    const key = keyOf(draftAt(line));
    if (key in notebook.value.drafts) put(line, <DraftComment key={key} notebook={notebook} name={key} />);
  }

  function onComment(line: Line): void {
    const draft = draftAt(line);
    const [begun] = document.getElementsByName(keyOf(draft));
    if (begun) begun.focus();
    else keep(notebook, draft);
  }

  return (
    <>
      {notesOn(file).map((note) => (
        <p key={note} class="file-note hint">
          {note}
        </p>
      ))}
      {under.has(undefined) && <div class="remarks">{under.get(undefined)}</div>}
      <Hunks
        file={file}
        isSplit={isSplit && hasTwoSides(file)}
        under={under}
        onComment={canComment ? onComment : undefined}
      />
    </>
  );
}

function hasTwoSides({ change }: ChangedFile): boolean {
  return change !== "added" && change !== "deleted";
}

const KINDS: Record<string, string> = {
  100644: "a plain file",
  100755: "an executable file",
  120000: "a symbolic link",
  160000: "a submodule",
};

/** What its lines do not show. */
function notesOn(file: ChangedFile): string[] {
  const [was, is] = [KINDS[file.modes.old ?? ""], KINDS[file.modes.new ?? ""]];
  const kind = was && is ? `It was ${was}, and is now ${is}.` : is && is !== KINDS[100644] && `It is ${is}.`;
  return [kind, file.hunks.length === 0 && whyNoLines(file)].filter((note) => typeof note === "string");
}

function whyNoLines({ isTooLarge, added, removed, change }: ChangedFile): string {
  if (isTooLarge) return "This file is too large to show here. The patch has it.";
  if (added === null) return "This is a binary file. The patch has it.";
  if (added > 0 || removed) return "This file's text is not UTF-8. The patch has it.";
  return change === "added" || change === "deleted" ? "This file is empty." : "Its content is the same.";
}
