import { useMemo } from "preact/hooks";
import { Section } from "../parts/page.tsx";
import { SentComment } from "./comments.tsx";
import { FileDiff } from "./file.tsx";
import type { ChangedFile } from "./lines/patch.ts";
import { isAbout, type Remark } from "./places.ts";
import type { Sitting } from "./sitting.ts";
import { FileTree } from "./tree.tsx";

interface Props {
  files: ChangedFile[];
  conflicts: string[];
  remarks: Remark[];
  sitting: Sitting;
}

/** The task comes anew with each commit of the board, which must not draw every line again. */
export function Changes({ files, conflicts, remarks, sitting }: Props) {
  const content = JSON.stringify([conflicts, remarks]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `content` stands for the two lists
  return useMemo(() => <Files {...{ files, conflicts, remarks, sitting }} />, [files, sitting, content]);
}

function Files({ files, conflicts, remarks, sitting }: Props) {
  const elsewhere = remarks.filter((remark) => !files.some((file) => isAbout(file, remark)));
  return (
    <div class="changes">
      {files.length > 0 && <FileTree files={files} sitting={sitting} />}
      <div class="file-list">
        {files.map((file) => (
          <FileDiff
            key={file.path}
            file={file}
            sitting={sitting}
            remarks={remarks.filter((remark) => isAbout(file, remark))}
            hasConflict={conflicts.includes(file.path)}
          />
        ))}
        {elsewhere.length > 0 && (
          <Section title="Comments on other files" total={elsewhere.length}>
            {elsewhere.map((remark) => (
              <SentComment key={JSON.stringify(remark)} of={remark} isAway />
            ))}
          </Section>
        )}
      </div>
    </div>
  );
}
