// What a reviewer should know before reading any line.
import { FileWarning, FlaskConical, GitMerge, ShieldAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { count } from "../../base/text.ts";
import { visible } from "../../base/visible.ts";
import type { Icon, Tone } from "../parts/status.tsx";
import { goToFile } from "./file.tsx";
import type { Diff } from "./use-diff.ts";

const MAX_NAMED = 8;

/** `mended` are the files for whose conflicts it has been back to its author. */
export function Warnings({ diff, mended, offer }: { diff: Diff; mended: string[]; offer: ComponentChildren }) {
  const paths = (isMeant: (file: Diff["files"][number]) => boolean) =>
    diff.files.filter(isMeant).map(({ path }) => path);
  const oldTests = paths(({ role, change }) => role === "test" && change !== "added");
  return (
    <>
      <Warning tone="red" icon={GitMerge} paths={diff.conflicts}>
        It conflicts with your checkout, so it cannot land as it is:
      </Warning>
      <Warning tone="gray" icon={GitMerge} paths={mended.filter((path) => !diff.conflicts.includes(path))}>
        It went back to its author for a conflict in:
      </Warning>
      <Warning tone="amber" icon={ShieldAlert} paths={paths(({ role }) => role === "check")}>
        It changes files that decide how it is checked:
      </Warning>
      <Warning tone="amber" icon={FlaskConical} paths={oldTests}>
        It changes or deletes {count(oldTests.length, "existing test file")}:
      </Warning>
      <Warning tone="amber" icon={FileWarning} paths={paths(({ isTooLarge }) => isTooLarge)} offer={offer}>
        This page shows up to 1 MiB of each file's changes, and 8 MiB in all. Too large to show:
      </Warning>
    </>
  );
}

interface Props {
  tone: Tone;
  icon: Icon;
  paths: string[];
  children: ComponentChildren;
  offer?: ComponentChildren;
}

function Warning({ tone, icon: Icon, paths, children, offer }: Props) {
  if (paths.length === 0) return null;
  return (
    <div class="callout" data-tone={tone}>
      <Icon />
      <p>
        {children}
        {paths.slice(0, MAX_NAMED).map((path) => (
          <button key={path} type="button" class="as-link mono named" onClick={() => goToFile(path)}>
            {visible(path)}
          </button>
        ))}
        {paths.length > MAX_NAMED && ` and ${paths.length - MAX_NAMED} more`}
      </p>
      {offer}
    </div>
  );
}
