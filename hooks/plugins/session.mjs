// What our plugins share. Setup copies this folder into the host's, and it runs inside the host, on Node or Bun.
import { execFile } from "node:child_process";
import { watch } from "node:fs";
import { readFile } from "node:fs/promises";

const TIMEOUT_MS = 10_000;

const EVENTS = {
  start: "SessionStart",
  prompt: "UserPromptSubmit",
  "before-tool": "PreToolUse",
  tool: "PostToolUse",
  stop: "Stop",
  wake: "FileChanged",
  end: "SessionEnd",
};

export function readInstructions() {
  return readFile(new URL("instructions.md", import.meta.url), "utf8").catch(() => undefined);
}

/** A tool call as the hook needs it: without a file's content, which can be large. */
export function callOf(tool_name, args) {
  return { tool_name, tool_input: { path: args?.path, filePath: args?.filePath, patchText: args?.patchText } };
}

/** One window of a host, as the board knows it. Nothing here throws: the host's turn matters more than our news. */
export class Session {
  #hooks;
  #cwd;
  #push;
  #isOneOff;
  #watcher;
  #last = Promise.resolve();

  /** `push` starts a turn with a text. Without it, the host exits after one answer, and cannot be woken. */
  constructor({ hooks, id, cwd, push }) {
    this.id = id;
    this.#hooks = hooks;
    this.#cwd = cwd;
    this.#push = push;
    this.#isOneOff = !push;
  }

  /**
   * Runs the hook, and resolves to its text for the model, if any. That now counts as told, so the model must get it.
   * Before a tool call, a text is the reason to refuse the call.
   */
  checkIn(moment, fields) {
    // One at a time, or a slow stop could mark the next turn as idle.
    this.#last = this.#last.then(() => this.#run(moment, fields)).catch(() => undefined);
    return this.#last;
  }

  close() {
    this.#push = undefined;
    this.#watcher?.close();
  }

  async #run(moment, fields) {
    if (moment === "wake" && !this.#push) return undefined;
    const [command, ...args] = this.#hooks[moment];
    const input = {
      session_id: this.id,
      cwd: this.#cwd,
      hook_event_name: EVENTS[moment],
      one_off: this.#isOneOff,
      ...fields,
    };
    const output = await new Promise((resolve) => {
      const child = execFile(command, args, { timeout: TIMEOUT_MS, windowsHide: true }, (_, stdout) => resolve(stdout));
      child.stdin.on("error", () => {}).end(JSON.stringify(input));
    });
    if (!output) return undefined;
    const { additionalContext, watchPaths, permissionDecisionReason } = JSON.parse(output).hookSpecificOutput;
    if (watchPaths && this.#push) this.#listen(watchPaths[0]);
    return additionalContext ?? permissionDecisionReason;
  }

  #listen(bell) {
    this.#watcher?.close();
    const answer = async () => {
      const text = await this.checkIn("wake");
      if (text) await this.#push(text);
    };
    this.#watcher = watch(bell, { persistent: false }, () => answer().catch(() => {})).on("error", () => {});
  }
}
