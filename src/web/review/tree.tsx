import { Check, FileDiff, FileMinus, FilePlus, FileSymlink } from "lucide-preact";
import { useState } from "preact/hooks";
import { visible } from "../../base/visible.ts";
import type { Icon, Tone } from "../parts/status.tsx";
import { goToFile } from "./file.tsx";
import type { ChangedFile } from "./lines/patch.ts";
import { useNote } from "./notes.ts";
import { markOf, type Sitting } from "./sitting.ts";

interface Props {
  files: ChangedFile[];
  sitting: Sitting;
}

const LOOKS: Record<ChangedFile["change"], [Icon, Tone]> = {
  added: [FilePlus, "green"],
  modified: [FileDiff, "gray"],
  deleted: [FileMinus, "red"],
  renamed: [FileSymlink, "blue"],
};

export function FileTree({ files, sitting }: Props) {
  const [filter, setFilter] = useState("");
  const found = files.filter(({ path }) => path.toLowerCase().includes(filter.trim().toLowerCase()));
  return (
    <nav class="file-tree" aria-label="Changed files">
      <input
        type="search"
        aria-label="Find a file"
        placeholder="Find a file…"
        value={filter}
        onInput={({ currentTarget }) => setFilter(currentTarget.value)}
      />
      {found.length > 0 ? (
        <Folder files={found} sitting={sitting} within="" />
      ) : (
        <p class="hint">No file has that name.</p>
      )}
    </nav>
  );
}

/** `within` is how all the paths begin. */
function Folder({ files, sitting, within }: Props & { within: string }) {
  const entries = new Map<string, ChangedFile[]>();
  for (const file of files) {
    const [name = ""] = file.path.slice(within.length).split(/(?<=\/)/);
    entries.set(name, [...(entries.get(name) ?? []), file]);
  }
  return (
    <ul>
      {[...entries].map(([name, inside]) => {
        const folder = commonFolderOf(inside);
        return (
          <li key={name}>
            {name.endsWith("/") ? (
              <details open>
                <summary class="clip">{visible(folder.slice(within.length, -1))}</summary>
                <Folder files={inside} sitting={sitting} within={folder} />
              </details>
            ) : (
              inside.map((file) => <Leaf key={name} name={name} file={file} sitting={sitting} />)
            )}
          </li>
        );
      })}
    </ul>
  );
}

/** So folders that hold nothing but each other take one line. */
function commonFolderOf(files: ChangedFile[]): string {
  const parts = files[0]?.path.split(/(?<=\/)/).slice(0, -1) ?? [];
  while (!files.every(({ path }) => path.startsWith(parts.join("")))) parts.pop();
  return parts.join("");
}

function Leaf({ name, file, sitting }: { name: string; file: ChangedFile; sitting: Sitting }) {
  const mark = markOf(file, sitting);
  const isViewed = useNote(sitting.notebook, ({ viewed }) => viewed.includes(mark));
  const [Icon, tone] = LOOKS[file.change];
  return (
    <button type="button" title={visible(file.path)} onClick={() => goToFile(file.path)}>
      <Icon class="toned" data-tone={tone} />
      <span class="clip grow">{visible(name)}</span>
      {isViewed && <Check class="toned" data-tone="green" role="img" aria-label="viewed" />}
    </button>
  );
}
