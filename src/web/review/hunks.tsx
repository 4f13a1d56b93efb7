// A file's lines. Each block of them is plain text until it comes near the screen, so the browser can find words in all.
import { Fragment, type VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Code } from "./code.tsx";
import { MAX_LINE_CHARACTERS, type Marks } from "./lines/marks.ts";
import type { ChangedFile, Line } from "./lines/patch.ts";
import { visibleCode } from "./lines/pieces.ts";
import { blocksOf, type Row } from "./lines/rows.ts";
import { placeOf, placeText } from "./places.ts";
import { useMarks } from "./use-marks.ts";
import { useNear } from "./use-near.ts";

interface Props {
  file: ChangedFile;
  isSplit: boolean;
  /** The comments that stand under each line. */
  under: Map<Line | undefined, VNode[]>;
  /** Absent where no comment can be made. */
  onComment?(line: Line): void;
}

export function Hunks({ file, isSplit, under, onComment }: Props) {
  const [isSeen, setSeen] = useState(false);
  const marks = useMarks(file, isSeen);
  const hunks = useMemo(() => file.hunks.map((hunk) => blocksOf(hunk, isSplit)), [file, isSplit]);
  const shared = { under, onComment, marks, first: file.hunks[0]?.[0], onSeen: setSeen };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the events are those of its buttons and its text
    <div class={isSplit ? "hunks two-sided" : "hunks"} onKeyDown={moveByArrows} onPointerDown={selectOneSide}>
      {hunks.map((blocks, hunk) => (
        <Fragment key={`${isSplit} ${file.headings[hunk]}`}>
          <div class="hunk-head clip">{visibleCode(file.headings[hunk]?.trimEnd() ?? "")}</div>
          {blocks.map((rows) => (
            <Block key={rowKey(rows[0])} rows={rows} {...shared} />
          ))}
        </Fragment>
      ))}
    </div>
  );
}

type Shared = Pick<Props, "under" | "onComment"> & { marks?: Marks; first?: Line };

function Block({ rows, onSeen, ...shared }: Shared & { rows: Row[]; onSeen(isSeen: true): void }) {
  const element = useRef<HTMLDivElement>(null);
  const isNear = useNear(element);
  useLayoutEffect(() => {
    if (isNear) onSeen(true);
  }, [isNear, onSeen]);
  // Tab must find a draft wherever it is.
  const isDrawn = isNear || (shared.under.size > 0 && rows.flat().some((line) => line && shared.under.has(line)));
  return (
    <div ref={element} class="block" style={{ "--rows": rows.length }}>
      {isDrawn ? rows.map((row) => <CodeRow key={rowKey(row)} row={row} {...shared} />) : <pre>{plainOf(rows)}</pre>}
    </div>
  );
}

function rowKey(row: Row | undefined): string {
  return `${row?.[0]?.old} ${row?.at(-1)?.new}`;
}

function plainOf(rows: Row[]): string {
  const textOf = ({ sign, text }: Line) => `${sign} ${visibleCode(text.slice(0, MAX_LINE_CHARACTERS))}`;
  return rows.map((row) => linesIn(row).map(textOf).join("\t")).join("\n");
}

function linesIn([left, right]: Row): Line[] {
  return [left, right === left ? undefined : right].filter((line) => line !== undefined);
}

function CodeRow({ row, under, onComment, marks, first }: Shared & { row: Row }) {
  const comments = linesIn(row).flatMap((line) => under.get(line) ?? []);
  const sides = row.length === 1 ? (["both"] as const) : (["old", "new"] as const);
  return (
    <>
      <div class="code-row">
        {sides.map((side, index) => {
          const line = row[index];
          if (!line) return <div key={side} class="code-line" data-side={side} />;
          const numbers = { class: "numbers", "data-old": line.old, "data-new": line.new };
          return (
            <div key={side} class="code-line" data-side={side} data-sign={line.sign}>
              {onComment && (side !== "old" || line.sign === "-") ? (
                <button
                  type="button"
                  tabIndex={line === first ? 0 : -1}
                  aria-label={`Comment on ${placeText(placeOf(line))}`}
                  onClick={({ currentTarget }) => {
                    // Safari gives a button no focus when it is clicked.
                    currentTarget.focus();
                    onComment(line);
                  }}
                  {...numbers}
                />
              ) : (
                <span {...numbers} />
              )}
              <Code line={line} marks={marks} />
            </div>
          );
        })}
      </div>
      {comments.length > 0 && <div class="remarks">{comments}</div>}
    </>
  );
}

const ARROWS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

/** A file is one stop of Tab, and the arrows go from line to line. */
function moveByArrows(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const step = ARROWS[event.key];
  if (!step) return;
  const gutters = [...event.currentTarget.querySelectorAll<HTMLElement>("button.numbers")];
  const from = gutters.indexOf(event.target as HTMLElement);
  if (from === -1) return;
  event.preventDefault();
  gutters[from + step]?.focus();
}

/** Otherwise what is copied would have the lines of both sides in turns. */
function selectOneSide({ target, currentTarget }: PointerEvent & { currentTarget: HTMLElement }): void {
  currentTarget.dataset.selects = (target as Element).closest<HTMLElement>("[data-side]")?.dataset.side ?? "";
}
