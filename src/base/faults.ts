type Listener = (doing: string, error: unknown) => void;

let listener: Listener | undefined;

/** Reports an error that the caller goes on without. `doing` completes "It failed while …". */
export function noteFault(doing: string, error: unknown): void {
  listener?.(doing, error);
}

/** The same as a promise's handler: `work.catch(noting("starting a courier"))`. */
export function noting(doing: string): (error: unknown) => undefined {
  return (error) => void noteFault(doing, error);
}

/** The same where a file's absence is an answer, and no fault. */
export function noteUnlessMissing(doing: string, error: unknown): void {
  if (!["ENOENT", "ENOTDIR"].includes(Object(error).code)) noteFault(doing, error);
}

export function onFault(listen: Listener): void {
  listener = listen;
}
