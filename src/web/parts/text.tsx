import { printable } from "../../base/text.ts";
import { duration, MINUTE } from "../../base/time.ts";
import { useCell } from "../data/cell.ts";
import { beat } from "../data/live.ts";

/** Control characters are spelled out, as in the terminal, so that no text can pass for another. */
export function plain(text: unknown): string {
  return printable(`${text ?? ""}`.replace(/\r\n?/g, "\n"));
}

/** Someone's words within a line of ours, which their direction cannot reorder. */
export function Words({ of }: { of: string | null | undefined }) {
  return <bdi>{plain(of)}</bdi>;
}

/** Someone's words as a block. */
export function Prose({ of }: { of: string | null | undefined }) {
  return of ? <p class="prose">{plain(of).trim()}</p> : null;
}

/** A sentence of the product's own, which has its commands in backticks. */
export function Sentence({ of }: { of: string }) {
  const parts = plain(of).split(/`([^`]+)`/);
  return <>{parts.map((part, index) => (index % 2 === 1 ? <code key={part}>{part}</code> : part))}</>;
}

export function Age({ at }: { at: string }) {
  useCell(beat);
  const ms = Date.now() - Date.parse(at);
  return (
    <time dateTime={at} title={String(new Date(at))}>
      {ms >= MINUTE ? `${duration(ms)} ago` : "just now"}
    </time>
  );
}
