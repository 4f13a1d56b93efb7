import { useState } from "preact/hooks";
import { count, shorten } from "../../base/text.ts";
import { MAX_LINE_CHARACTERS, type Marks } from "./lines/marks.ts";
import type { Line } from "./lines/patch.ts";
import { piecesOf } from "./lines/pieces.ts";

export function Code({ line: { text, offset, isUnended }, marks }: { line: Line; marks?: Marks }) {
  const [most, setMost] = useState(MAX_LINE_CHARACTERS);
  const shown = shorten(text, most);
  return (
    <span class="code">
      {piecesOf(shown, marks?.subarray(offset)).map(({ text, look }, index) =>
        look ? (
          // biome-ignore lint/suspicious/noArrayIndexKey: the pieces have no state
          <span key={index} class={look}>
            {text}
          </span>
        ) : (
          text
        ),
      )}
      {shown !== text && (
        <button type="button" class="as-link rest" onClick={() => setMost(most * 10)}>
          {count(text.length - shown.length + 1, "more character")}
        </button>
      )}
      {isUnended && <span class="rest meta">No line break at the end</span>}
    </span>
  );
}
