import { useLayoutEffect, useState } from "preact/hooks";
import { SECOND } from "../../base/time.ts";
import type { Job, Marks } from "./lines/marks.ts";

declare const trustedTypes:
  | { createPolicy(name: string, rules: { createScriptURL(): string }): { createScriptURL(url: string): string } }
  | undefined;

/** A file that takes longer stays plain, so that those after it get their colours. */
const PATIENCE = 5 * SECOND;

const SCRIPT = "highlighter.js";
/** The page may start a script only through a policy, and this one can name no other. */
const address =
  typeof trustedTypes === "undefined"
    ? SCRIPT
    : trustedTypes.createPolicy("highlighter", { createScriptURL: () => SCRIPT }).createScriptURL(SCRIPT);

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** A file's colours, once they are wanted and have been worked out. */
export function useMarks({ path, hunks }: Job, isWanted: boolean): Marks | undefined {
  const [found, setFound] = useState<{ hunks: Job["hunks"]; marks?: Marks }>();
  useLayoutEffect(() => {
    let isCurrent = isWanted;
    queue = queue.then(async () => isCurrent && setFound({ hunks, marks: await marksOf({ path, hunks }) }));
    return () => {
      isCurrent = false;
    };
  }, [path, hunks, isWanted]);
  return found?.hunks === hunks ? found.marks : undefined;
}

function marksOf(job: Job): Promise<Marks | undefined> {
  worker ??= new Worker(address);
  const own = worker;
  return new Promise((resolve) => {
    const settle = (marks?: Marks) => {
      clearTimeout(timer);
      resolve(marks);
    };
    const giveUp = () => {
      own.terminate();
      worker = undefined;
      settle();
    };
    const timer = setTimeout(giveUp, PATIENCE);
    own.onerror = giveUp;
    own.onmessage = ({ data }: MessageEvent<Marks>) => settle(data);
    own.postMessage(job);
  });
}
