// From the Devin CLI's command reference and its page on permissions.
import type { Launcher } from "../launch/launcher.ts";
import { troubleOf } from "../launch/stream.ts";
import { option, unverified } from "../launch/unverified.ts";

const NO_READ_ONLY =
  "Devin's allow-rules hold in every mode, and no flag overrides them. Use --permissions edit, or full with --worktree.";

export const devin: Launcher = {
  ...unverified("Devin", ["edit", "full", "model"], {
    "read-only": NO_READ_ONLY,
    plan: NO_READ_ONLY,
    continue: "Devin does not print its session's id. Put what it needs to know into the prompt.",
  }),
  program: "devin",
  hidesTools: true,

  async launch(request, { start, emit, file }) {
    const args = [
      ...request.args,
      ...["--permission-mode", request.level === "full" ? "dangerous" : "accept-edits"],
      // It fails in a folder that it does not trust. Below `full` that stands, as the folder's own hooks would run.
      ...(request.level === "full" ? ["--respect-workspace-trust", "false"] : []),
      ...option("--model", request.model),
      ...["--prompt-file", file("prompt.txt", request.prompt), "-p"],
    ];
    let hasSpoken = false;
    const onText = (text: string) => {
      hasSpoken ||= /\S/.test(text);
      emit({ type: "text", text });
    };
    // Plain text has no other sign of success.
    const { code, tail } = await start({ args, stdin: "", onText }).ended;
    if (code === 0 && hasSpoken) emit({ type: "answer" });
    else if (tail.trim()) emit({ type: "error", ...troubleOf(tail.trim()) });
  },
};
