import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { asRefusal, get, type Refusal } from "./api.ts";
import { Cell, useCell } from "./cell.ts";

export interface Loaded<Data> {
  data?: Data;
  refusal?: Refusal;
}

/** What can make an answer stale: nothing that we hear of, a commit, or also the passing of time. */
type Staleness = "never" | "commit" | "time";

class Resource {
  readonly state = new Cell<Loaded<unknown>>({});
  readonly path: string;
  readonly staleness: Staleness;
  users = 0;
  #isLoading = false;
  #isStale = false;

  constructor(path: string, staleness: Staleness) {
    this.path = path;
    this.staleness = staleness;
  }

  /** However many commits come during a request, one more request follows it. */
  async refresh(): Promise<void> {
    this.#isStale = true;
    if (this.#isLoading) return;
    this.#isLoading = true;
    while (this.#isStale && this.users > 0) {
      this.#isStale = false;
      try {
        this.state.set({ data: await get(this.path) });
      } catch (error) {
        this.state.set({ data: this.state.value.data, refusal: asRefusal(error) });
      }
    }
    this.#isLoading = false;
  }
}

const onScreen = new Map<string, Resource>();

export function refresh(cause: Exclude<Staleness, "never">): void {
  for (const resource of onScreen.values()) {
    const isStale = resource.staleness === "time" || resource.staleness === cause || resource.state.value.refusal;
    if (isStale) void resource.refresh();
  }
}

/** The answer of a route, kept current. When the path changes, the old answer stays until the new one has come. */
export function useResource<Data>(path: string, staleness: Staleness = "commit"): Loaded<Data> {
  const resource = useMemo(() => {
    const shared = onScreen.get(path) ?? new Resource(path, staleness);
    onScreen.set(path, shared);
    return shared;
  }, [path, staleness]);
  useLayoutEffect(() => {
    onScreen.set(resource.path, resource);
    if (resource.users++ === 0) void resource.refresh();
    return () => {
      if (--resource.users === 0) onScreen.delete(resource.path);
    };
  }, [resource]);

  const state = useCell(resource.state) as Loaded<Data>;
  const shown = useRef(state);
  if (state.data || state.refusal) shown.current = state;
  return shown.current;
}
