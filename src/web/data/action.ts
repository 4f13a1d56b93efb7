import { useRef, useState } from "preact/hooks";
import { asRefusal, type Refusal } from "./api.ts";
import { Cell } from "./cell.ts";
import { refresh } from "./resource.ts";

/** What the last action did. */
export const notice = new Cell<{ text: string } | undefined>(undefined);

export interface Action {
  /** `work` resolves to the words that confirm it. A second press while it is under way does nothing. */
  run(work: () => Promise<string>): void;
  isBusy: boolean;
  refusal?: Refusal;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ isBusy: false });
  const isUnderWay = useRef(false);

  async function attempt(work: () => Promise<string>): Promise<void> {
    isUnderWay.current = true;
    setState({ isBusy: true });
    try {
      notice.set({ text: await work() });
      setState({ isBusy: false });
    } catch (error) {
      setState({ isBusy: false, refusal: asRefusal(error) });
    }
    isUnderWay.current = false;
    refresh("commit");
  }

  return { ...state, run: (work) => void (isUnderWay.current || attempt(work)) };
}
