import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Shape } from "../../results/named.ts";
import { asRefusal, get } from "../data/api.ts";
import type { Loaded } from "../data/resource.ts";
import { type ChangedFile, filesOf } from "./lines/patch.ts";

export type Diff = Omit<Shape<"Diff">, "files"> & { files: ChangedFile[] };

/**
 * Reading a diff takes several git processes, so it is read again only when `version` changes, and not at each commit.
 * The answer for one path is never given for another, since comments and verdicts go by what was asked for.
 */
export function useDiff(path: string, version: string): Loaded<Diff> {
  const [loaded, setLoaded] = useState<Loaded<Shape<"Diff">> & { path?: string }>({});
  // biome-ignore lint/correctness/useExhaustiveDependencies: see above
  useLayoutEffect(() => {
    let isWanted = true;
    get<Shape<"Diff">>(path).then(
      (data) => isWanted && setLoaded({ path, data }),
      (error) =>
        isWanted &&
        setLoaded((old) => ({ path, data: old.path === path ? old.data : undefined, refusal: asRefusal(error) })),
    );
    return () => {
      isWanted = false;
    };
  }, [path, version]);
  const { data, refusal } = loaded.path === path ? loaded : ({} as typeof loaded);
  const [patch, listed] = [data?.patch ?? null, JSON.stringify(data?.files ?? [])];
  const files = useMemo(() => filesOf({ files: JSON.parse(listed), patch }), [listed, patch]);
  return { data: data && { ...data, files }, refusal };
}
