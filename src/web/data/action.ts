import { useId, useRef, useState } from "preact/hooks";
import { asRefusal, type Refusal } from "./api.ts";
import { Cell, useCell } from "./cell.ts";
import { refresh } from "./resource.ts";

/** What the last action did. */
export const notice = new Cell<{ text: string } | undefined>(undefined);

interface Action {
  /** `work` resolves to the words that confirm it. A second press while it is under way does nothing. */
  run(work: () => Promise<string>): void;
  isBusy: boolean;
  refusal?: Refusal;
}

/** The last refusal, which outlasts its component: the action itself may take a card off the page for a moment. */
const refused = new Cell<{ key: string; refusal: Refusal } | undefined>(undefined);
addEventListener("hashchange", () => refused.set(undefined));

/** `subject` names what it acts on, for a component that may be replaced by another for the same. */
export function useAction(subject?: string): Action {
  const ownKey = useId();
  const key = subject ?? ownKey;
  const last = useCell(refused);
  const [isBusy, setBusy] = useState(false);
  const isUnderWay = useRef(false);

  async function attempt(work: () => Promise<string>): Promise<void> {
    isUnderWay.current = true;
    refused.set(undefined);
    setBusy(true);
    try {
      notice.set({ text: await work() });
    } catch (error) {
      refused.set({ key, refusal: asRefusal(error) });
    }
    setBusy(false);
    isUnderWay.current = false;
    refresh("commit");
  }

  const refusal = last?.key === key ? last.refusal : undefined;
  return { isBusy, refusal, run: (work) => void (isUnderWay.current || attempt(work)) };
}
