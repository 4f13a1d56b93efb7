import type { Ref } from "preact";
import { useRef } from "preact/hooks";
import type { Binding } from "../../data/drafts.ts";

interface Props extends Binding {
  box: Ref<HTMLTextAreaElement>;
  faultyLine?: number | null;
  readOnly: boolean;
}

/** A text box with line numbers. Tab leaves it, as it does any other control. */
export function CodeBox({ box, faultyLine, ...rest }: Props) {
  const gutter = useRef<HTMLDivElement>(null);
  const numbers = rest.value.split("\n").map((_, index) => index + 1);
  const isFaulty = Boolean(faultyLine);
  return (
    <div class="code-box">
      <div ref={gutter} class="gutter" aria-hidden="true">
        {isFaulty && <mark style={{ "--line-number": faultyLine }} />}
        <pre>{numbers.join("\n")}</pre>
      </div>
      <textarea
        ref={box}
        aria-label="The workflow's file"
        aria-invalid={isFaulty}
        wrap="off"
        spellcheck={false}
        autocapitalize="off"
        onScroll={({ currentTarget }) => gutter.current?.scrollTo(0, currentTarget.scrollTop)}
        {...rest}
      />
    </div>
  );
}

export function selectLine(box: HTMLTextAreaElement, line: number): void {
  const lines = box.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  box.focus();
  box.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  box.scrollTo(0, (box.scrollHeight * (line - 1)) / lines.length - box.clientHeight / 2);
}
