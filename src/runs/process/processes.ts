import type { Writable } from "node:stream";
import type { AgentProcess, LaunchRequest, ProcessSpec } from "../../hosts/launch/launcher.ts";
import { isBatchFile } from "../../platform/shim.ts";
import { withAdded } from "../../settings/variables.ts";
import { framed } from "./frames.ts";
import { ProcessOutput } from "./output.ts";
import type { RunFiles } from "./run-files.ts";
import { CLEAN_EXIT, supervise } from "./supervise.ts";
import { withoutShim } from "./without-shim.ts";

/** Time for a server to exit by itself once its input has ended. */
const DISMISSAL_MS = 1500;

interface Setting extends Pick<LaunchRequest, "cwd" | "env" | "prompt" | "systemPrompt"> {
  program: string;
  files: Pick<RunFiles, "logStream" | "redactor">;
  signal: AbortSignal;
  onStart(): void;
}

/** The processes of one launch. What it keeps is of the last to end. */
export class Processes {
  ending: string | undefined;
  tail = "";
  /** Its answer is plain text, and so is in the tail already. */
  isPlain = false;
  readonly #all: Promise<unknown>[] = [];
  readonly #setting: Setting;

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  start(spec: ProcessSpec): AgentProcess {
    const { program, cwd, env, files, signal, onStart } = this.#setting;
    signal.throwIfAborted();
    refuseTextForCmd(spec.args, this.#setting);
    files.redactor.learn(spec.env ?? {});
    const output = new ProcessOutput(spec, files);
    const dismissed = new AbortController();
    let code: number | null = null;
    let handOver: (stdin: Writable | null) => void;
    const input = new Promise<Writable | null>((resolve) => {
      handOver = resolve;
    });
    const command = { program, args: spec.args, cwd, env: withAdded(env, spec.env ?? {}) };
    const ended = supervise({ ...command, stdin: spec.stdin ?? "" }, output, {
      signal: AbortSignal.any([signal, dismissed.signal]),
      keepsStdin: spec.stdin === undefined,
      beforeStop: spec.beforeStop,
      onStart: (stdin) => {
        handOver(stdin);
        if (this.#all.length === 1) onStart();
      },
      onExit: (exitCode) => {
        code = exitCode;
      },
    }).then((ending) => {
      output.finish();
      Object.assign(this, {
        ending: dismissed.signal.aborted ? CLEAN_EXIT : ending,
        tail: output.tail,
        isPlain: !spec.onMessage,
      });
      return { code, tail: output.tail };
    });
    // The launcher gets the error, from `ended`.
    this.#all.push(ended.catch(() => {}));
    const endInput = () => void input.then((stdin) => stdin?.end());
    const wrap = spec.isFramed ? framed : (json: string) => `${json}\n`;
    return {
      ended,
      endInput,
      send: (message) => void input.then((stdin) => stdin?.writable && stdin.write(wrap(JSON.stringify(message)))),
      dismiss() {
        endInput();
        setTimeout(() => dismissed.abort(), DISMISSAL_MS).unref();
      },
    };
  }

  async allEnded(): Promise<void> {
    await Promise.all(this.#all);
  }
}

function refuseTextForCmd(args: string[], { program, env, prompt, systemPrompt }: Setting): void {
  const hasText = [prompt, systemPrompt].some((text) => text && args.some((arg) => arg.includes(text)));
  if (!hasText || !isBatchFile(withoutShim({ program, args, env }).program)) return;
  throw new Error(`${program} runs through cmd.exe, which must not see task text. Name the real program, or use stdin`);
}
