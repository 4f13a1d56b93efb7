import { RefreshCw } from "lucide-preact";
import { count } from "../../base/text.ts";
import type { Shape } from "../../results/named.ts";
import { storedCell } from "../data/cell.ts";
import { Options } from "../parts/fields.tsx";
import { Segments } from "../parts/form.tsx";
import { Size } from "../parts/landing.tsx";
import type { ChangedFile } from "./lines/patch.ts";
import { useNote } from "./notes.ts";
import { latestOf, markOf, type Shown, type Sitting } from "./sitting.ts";

/** `split`, or else empty. */
export const layout = storedCell("localStorage", "diff");

interface Props {
  task: Shape<"Task">;
  sitting: Sitting;
  files?: ChangedFile[];
  onShow(shown: Shown): void;
  onRefresh(): void;
}

export function Toolbar({ task, sitting, files = [], onShow, onRefresh }: Props) {
  const { round, isLive, since, notebook } = sitting;
  const viewed = new Set(useNote(notebook, (notes) => notes.viewed));
  const sum = (side: "added" | "removed") => files.reduce((total, file) => total + (file[side] ?? 0), 0);
  const rounds = (last: number, name: string) =>
    Array.from({ length: task.landing ? last : 0 }, (_, index): [string, string] => [
      `${last - index}`,
      `${name} ${last - index}`,
    ]);
  const now: [string, string][] = isLive || latestOf(task).isLive ? [["", "As it is now"]] : [];
  const [versions, earlier] = [
    [...now, ...rounds(task.round, "Round")],
    rounds(isLive ? round : round - 1, "Since round"),
  ];
  return (
    <div class="row">
      <div class="line tally">
        {files.length > 0 && (
          <>
            <h2>{count(files.length, "file")}</h2>
            <Size added={sum("added")} removed={sum("removed")} />
            <span class="meta">{files.filter((file) => viewed.has(markOf(file, sitting))).length} viewed</span>
          </>
        )}
      </div>
      <select
        aria-label="Round"
        value={isLive ? "" : round}
        onChange={({ currentTarget: { value } }) => onShow({ round: Number(value || task.round), isLive: !value })}
      >
        <Options of={versions} />
      </select>
      {earlier.length > 0 && (
        <select
          aria-label="Compared with"
          value={since ?? ""}
          onChange={({ currentTarget: { value } }) => onShow({ round, isLive, since: Number(value) || undefined })}
        >
          <Options of={[["", "The whole change"], ...earlier]} />
        </select>
      )}
      <Segments
        label="Layout"
        options={[
          ["", "Unified"],
          ["split", "Side by side"],
        ]}
        value={layout.value}
        onChange={(value) => layout.set(value)}
      />
      <button
        type="button"
        class="button quiet square"
        aria-label="Read the files again"
        title="Read the files again"
        onClick={onRefresh}
      >
        <RefreshCw />
      </button>
    </div>
  );
}
