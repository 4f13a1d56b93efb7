/** A host writes its input at once. If none has come after this long, none is coming. */
const PATIENCE_MS = 300;
/** A busy host can stall in the middle of a long input, and giving up on it would lose the check-in. */
const STALLS_ALLOWED = 15;
/** Less than the 10 s after which a plugin ends the hook. */
const CONFIRMATION_MS = 8000;
/** A PostToolUse call holds the tool's whole output. */
const MAX_BYTES = 64 * 1024 * 1024;

/** The JSON object on stdin, or an empty one. It does not wait for stdin to close, which some hosts never do. */
export function readHookInput(): Promise<Record<string, unknown>> {
  // The gate has read the start, and often that is all of it.
  const start = process.env.AGENTBRIDGE_HOOK_INPUT ?? "";
  delete process.env.AGENTBRIDGE_HOOK_INPUT;
  const whole = objectIn(start);
  if (whole) return Promise.resolve(whole);

  const { stdin } = process;
  const chunks: Buffer[] = [Buffer.from(start)];
  let bytes = 0;
  let stalls = 0;
  return new Promise((resolve) => {
    const finish = (input: Record<string, unknown> = {}) => {
      clearTimeout(timer);
      stdin.pause();
      resolve(input);
    };
    // On a busy machine the timer can come due before input that is already there has been looked at.
    const timer = setTimeout(() => {
      const before = bytes;
      const mayGoOn = () =>
        bytes > before || (Buffer.concat(chunks, 1).toString() === "{" && ++stalls <= STALLS_ALLOWED);
      setImmediate(() => (mayGoOn() ? timer.refresh() : finish()));
    }, PATIENCE_MS);
    stdin.on("error", () => finish()).on("end", () => finish());
    stdin.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > MAX_BYTES) return finish();
      if (!/}\s*$/.test(chunk.toString("latin1", Math.max(0, chunk.length - 64)))) return;
      const input = objectIn(new TextDecoder().decode(Buffer.concat(chunks)));
      if (input) finish(input);
    });
  });
}

/** Our plugins write one more line once their host has taken the news, and otherwise just close stdin. */
export function readConfirmation(): Promise<boolean> {
  const { stdin } = process;
  return new Promise((resolve) => {
    if (stdin.readableEnded) return resolve(false);
    const refuse = () => resolve(false);
    setTimeout(refuse, CONFIRMATION_MS);
    stdin.on("error", refuse).on("end", refuse);
    stdin.on("data", () => resolve(true)).resume();
  });
}

function objectIn(json: string): Record<string, unknown> | undefined {
  try {
    return json.trimEnd().endsWith("}") ? JSON.parse(json) : undefined;
  } catch {
    // That brace did not close the object.
    return undefined;
  }
}
