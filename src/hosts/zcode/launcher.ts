// From ZCode's CLI reference and its pages on permissions and automation.
import { textAt } from "../common/host.ts";
import type { Launcher } from "../launch/launcher.ts";
import { troubleOf } from "../launch/stream.ts";
import { argumentProblem, option, unverified } from "../launch/unverified.ts";

const NO_SANDBOX =
  "ZCode's plan mode is no sandbox, and lets some MCP tools through. Use --permissions edit with --worktree.";
/** Nobody is there to answer these. */
const QUESTIONS = ["AskUserQuestion", "EnterPlanMode", "ExitPlanMode"];

export const zcode: Launcher = {
  ...unverified("ZCode", ["edit", "full", "images", "offline", "continue"], {
    "read-only": NO_SANDBOX,
    plan: NO_SANDBOX,
    model: "ZCode has no flag for it. Choose the model in its settings.",
  }),
  program: "zcode",
  // Only the last line of its stream is documented.
  hidesTools: true,

  async launch(request, { start, emit, file }) {
    // A slash at the start would run one of its commands.
    const prompt = request.prompt.replace(/^\s*\//, "Request:\n$&");
    const problem = argumentProblem("ZCode", "the prompt", prompt);
    if (problem) return emit({ type: "error", code: "BAD_OPTION", message: problem });
    const isFull = request.level === "full";
    const removed = [
      ...QUESTIONS,
      ...(isFull ? [] : ["Bash"]),
      ...(request.isOffline ? ["WebFetch", "WebSearch"] : []),
    ];
    const images = request.images.map(({ mediaType, data }, index) =>
      file(`image-${index}.${mediaType.split("/")[1]}`, data),
    );
    const args = [
      ...request.args,
      // Without a mode it runs in yolo.
      ...["--output-format", "stream-json", "--no-color", "--cwd", request.cwd, "--mode", isFull ? "yolo" : "edit"],
      ...["--disallowed-tools", removed.join(",")],
      ...images.flatMap((path) => ["--attach", path]),
      ...option("--resume", request.session?.id),
      `--prompt=${prompt}`,
    ];

    let text: string | undefined;
    const onMessage = (message: Record<string, unknown>) => {
      if (message.type !== "result") return;
      emit({ type: "session", sessionId: textAt(message, "sessionId") });
      text = textAt(message, "response");
    };
    const { code, tail } = await start({ args, stdin: "", onMessage }).ended;
    if (code === 0 && text) emit({ type: "answer", text });
    else if (tail.trim()) emit({ type: "error", ...troubleOf(tail.trim()) });
  },
};
