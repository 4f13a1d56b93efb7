// Puts a request to the person at their terminal.
import { createInterface } from "node:readline";
import { noting } from "../../base/faults.ts";
import { HUMAN } from "../../base/names.ts";
import type { Context } from "../../context/context.ts";
import { type OpenRequest, settle } from "../../runs/requests/files.ts";
import { requestText } from "../../runs/requests/wording.ts";
import { sleep } from "../../system/files.ts";
import { CLEAR_LINE, isTerminal, print } from "../../system/print.ts";
import { withScreen } from "../../system/screen.ts";

/** What was typed before the question must not answer it. */
const TYPED_AHEAD_MS = 150;

export function canPrompt({ caller }: Context): boolean {
  return caller.actor.name === HUMAN && isTerminal(1) && isTerminal(2) && process.stdin.isTTY;
}

/** For a run that this command waits for. The request is on the board too, and may be settled from there first. */
export function promptAndSettle(request: OpenRequest, settled: AbortSignal, { paths }: Context): void {
  const canRemember = request.kind === "command";
  const question = `Allow it, outside any sandbox? [y]es, ${canRemember ? "[a]lways in this project, " : ""}[N]o: `;
  const verdictOf = (typed: string) => {
    if (/^y(es)?$/i.test(typed)) return "allowed";
    return canRemember && /^a(lways)?$/i.test(typed) ? "always" : "denied";
  };
  promptFor(request, question, settled)
    .then((typed) => typed !== undefined && settle(request, { verdict: verdictOf(typed) }, paths))
    .catch(noting("asking at the terminal"));
}

/** Resolves to the line that was typed, which is empty after Ctrl-D, or to undefined after Ctrl-C or `signal`. */
export function promptFor(request: OpenRequest, question: string, signal?: AbortSignal): Promise<string | undefined> {
  return withScreen(async () => {
    if (signal?.aborted) return undefined;
    const { stdin, stderr } = process;
    stdin.setRawMode(true).resume();
    await sleep(TYPED_AHEAD_MS);
    stdin.setRawMode(false).pause();
    await print(2, CLEAR_LINE + requestText(request));
    return new Promise((resolve) => {
      const lines = createInterface({ input: stdin, output: stderr, prompt: question, signal });
      let typed: string | undefined = "";
      let isLineOpen = true;
      lines.once("line", (line) => {
        [typed, isLineOpen] = [line.trim(), false];
        lines.close();
      });
      lines.once("SIGINT", () => {
        typed = undefined;
        lines.close();
        process.kill(process.pid, "SIGINT");
      });
      lines.once("close", () => {
        if (isLineOpen) stderr.write("\n");
        resolve(signal?.aborted ? undefined : typed);
      });
      lines.prompt();
    });
  });
}
