// A patch for a person at a terminal, in git's colours and through git's choice of pager.
import { spawn } from "node:child_process";
import { printable } from "../../base/text.ts";
import { findProgram } from "../../settings/find-program.ts";
import type { Env } from "../../settings/paths.ts";
import { printPiece } from "../../system/print.ts";

const BOLD = 1;
const IN_A_HUNK: Record<string, number> = { "+": 32, "-": 31, "@": 36 };
/** What a shell exits with if it cannot run a command, or cannot find it. */
const NOT_STARTED = [126, 127];

/** The only escapes in it are our own. */
export function forTerminal(patch: string, hasColour: boolean): string {
  const text = printable(patch.replaceAll("\r\n", "\n"));
  if (!hasColour) return text;
  let isInHunk = false;
  return text.replace(/[^\n]+/g, (line) => {
    isInHunk = line.startsWith("@@") || (isInHunk && !line.startsWith("diff --git "));
    const code = isInHunk ? IN_A_HUNK[line[0] ?? ""] : BOLD;
    return code ? `\u001b[${code}m${line}\u001b[m` : line;
  });
}

/** `PAGER` is a command line of the person's own, as for git and man. The text reaches it only as its input. */
export async function page(text: string, env: Env): Promise<void> {
  const own = env.PAGER?.trim();
  const program = own ?? findProgram("less", env, "");
  if (!program || program === "cat" || !(await wasPaged(text, program, own !== undefined, env)))
    await printPiece(1, text);
}

function wasPaged(text: string, program: string, shell: boolean, env: Env): Promise<boolean> {
  // Ctrl-C is the pager's key, and a shell that got its prompt back would share the terminal with it.
  const ignore = () => {};
  process.on("SIGINT", ignore);
  return new Promise<boolean>((resolve) => {
    const pager = spawn(program, { shell, env: { LESS: "FRX", LV: "-c", ...env }, stdio: ["pipe", 1, 2] });
    pager.on("error", () => resolve(false)).on("close", (code) => resolve(!NOT_STARTED.includes(code ?? 0)));
    // The person may leave before the end.
    pager.stdin?.on("error", ignore).end(text);
  }).finally(() => process.off("SIGINT", ignore));
}
