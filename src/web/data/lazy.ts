import { useLayoutEffect, useState } from "preact/hooks";
import { Refusal } from "./api.ts";
import type { Loaded } from "./resource.ts";

/** A part of the page that only some views need. */
export function useLazy<Module>(load: () => Promise<Module>): Loaded<Module> {
  const [state, setState] = useState<Loaded<Module>>({});
  useLayoutEffect(() => {
    load().then(
      (data) => setState({ data }),
      () => setState({ refusal: new Refusal("This part of the page could not be loaded.", "Reload the page.") }),
    );
  }, [load]);
  return state;
}
