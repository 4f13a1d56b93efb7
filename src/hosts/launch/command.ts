import { COMMAND_ARGUMENT_KIB } from "../../platform/facts.ts";
import type { Launcher, LaunchRequest, Trouble } from "./launcher.ts";

interface CommandSettings {
  command?: string;
  args?: string[];
  inputMode?: "stdin" | "argument";
  modelArgs?: string[];
  modelArgsIndex?: number;
}

const LIMIT =
  "(hit|reached|exceeded) (your |the )?(usage|rate) limit|(usage|rate) limit (reached|exceeded)|429 too many requests";
const LOGIN = "not logged in|401 unauthori[sz]ed|invalid api key";
/** After a clean exit only a last line that opens with the complaint as a clause of its own counts, as an answer may be about such things. */
const OPENING = "^\\W*(error\\W+)?(http )?(you(['’]ve| have| are) )?";

const CLOSING = "\\s*([.!:;,·(—-]|$)";

const NO_FLAG = "A configured command has no flag for it.";
const NO_SESSIONS = "We know nothing of a configured command's sessions.";
const NO_USAGE = "A configured command reports no usage; --max-time works.";

/** A program from `config.json`, which gets a prompt and prints an answer. */
export function commandLauncher(settings: CommandSettings): Launcher {
  const takesModel = settings.modelArgs || settings.args?.some((arg) => arg.includes("{{model}}"));
  return {
    title: "A configured command",
    hidesTools: true,
    lacks: {
      ...(!takesModel && { model: 'Give the command "modelArgs" in config.json.' }),
      effort: NO_FLAG,
      "system-prompt": `${NO_FLAG} Put the text into the prompt.`,
      images: `${NO_FLAG} Name the file in the prompt.`,
      offline: NO_FLAG,
      mcp: NO_FLAG,
      continue: NO_SESSIONS,
      fork: NO_SESSIONS,
      ephemeral: NO_SESSIONS,
      "max-tokens": NO_USAGE,
      "max-cost": NO_USAGE,
      harness: NO_FLAG,
    },
    async launch(request, { start, emit }) {
      const isArgument = settings.inputMode === "argument";
      const objection = isArgument && unfitAsArgument(request.prompt);
      if (objection)
        return emit({ type: "error", code: "BAD_OPTION", message: `${objection} Use "inputMode": "stdin".` });
      const { code, tail } = await start({
        args: argsFor(settings, request),
        stdin: isArgument ? "" : request.prompt,
        onText: (text) => emit({ type: "text", text }),
      }).ended;
      const trouble = troubleIn(tail, code === 0);
      if (trouble) emit({ type: "error", ...trouble });
      else if (code === 0) emit({ type: "answer" });
    },
  };
}

function unfitAsArgument(prompt: string): string | undefined {
  const isFit = !prompt.includes("\0") && Buffer.byteLength(prompt) < COMMAND_ARGUMENT_KIB * 1024;
  return isFit
    ? undefined
    : `The prompt is over ${COMMAND_ARGUMENT_KIB} KiB or has a NUL character, so it cannot be an argument.`;
}

function argsFor(settings: CommandSettings, { args, prompt, cwd, runId, model }: LaunchRequest): string[] {
  // Or the program would take it for a flag.
  const text = prompt.replace(/^-/, " -");
  const values: Record<string, string> = { prompt: text, workspace: cwd, runId, model: model ?? "" };
  const modelArgs = model ? (settings.modelArgs ?? []) : [];
  const templates = args.toSpliced(settings.modelArgsIndex ?? args.length, 0, ...modelArgs);
  // In one pass, so that a placeholder inside a task's text stays text.
  const filled = templates.map((arg) =>
    arg.replace(/\{\{(prompt|workspace|runId|model)\}\}/g, (_, name: string) => values[name] ?? ""),
  );
  const isLast = settings.inputMode === "argument" && !args.some((arg) => arg.includes("{{prompt}}"));
  return isLast ? [...filled, text] : filled;
}

/** It has no event stream, so its last words are all there is to go by. */
function troubleIn(tail: string, isClean: boolean): Trouble | undefined {
  const message = tail
    .trim()
    .slice(-300)
    .split("\n")
    .slice(isClean ? -1 : 0)
    .join(" ");
  const says = (words: string) => new RegExp(isClean ? `${OPENING}(${words})${CLOSING}` : words, "i").test(message);
  if (says(LIMIT)) return { code: "RATE_LIMITED", message };
  return says(LOGIN) ? { code: "NOT_LOGGED_IN", message } : undefined;
}
