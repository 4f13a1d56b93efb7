import { useId, useRef, useState } from "preact/hooks";
import { asRefusal, Refusal } from "./api.ts";
import { Cell, useCell } from "./cell.ts";
import { inWordsOf, type Labels } from "./labels.ts";
import { refresh } from "./resource.ts";

/** What the last action did. */
export const notice = new Cell<{ text: string } | undefined>(undefined);

interface Action {
  /** `work` resolves to the words that confirm it. A second press while it is under way does nothing. */
  run(work: () => Promise<string>): void;
  isBusy: boolean;
  /** In the words of the form. */
  refusal?: Refusal;
  /** The same request with `force` would get past that refusal. */
  canForce: boolean;
}

/** The last refusal, which outlasts its component: the action itself may take a card off the page for a moment. */
const refused = new Cell<{ key: string; refusal: Refusal; canForce: boolean } | undefined>(undefined);
addEventListener("hashchange", () => refused.set(undefined));

/**
 * `subject` names what it acts on, for a component that may be replaced by another for the same. `labels` gives the
 * names that the person sees for the request's fields.
 */
export function useAction(subject?: string, labels: () => Labels = () => ({})): Action {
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
      const given = asRefusal(error);
      const { message, next } = inWordsOf(given, labels());
      refused.set({ key, refusal: new Refusal(message, next, given.status), canForce: given.next.includes("--force") });
    }
    setBusy(false);
    isUnderWay.current = false;
    refresh("commit");
  }

  const { refusal, canForce = false } = last?.key === key ? last : {};
  return { isBusy, refusal, canForce, run: (work) => void (isUnderWay.current || attempt(work)) };
}
