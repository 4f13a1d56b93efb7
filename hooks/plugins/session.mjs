// What our plugins share. Setup copies this folder into the host's, and it runs inside the host, on Node or Bun.
import { spawn } from "node:child_process";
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
   * Runs the hook, and resolves to its text for the model, if any. Before a tool call, that is the reason to refuse the
   * call. The text counts as told, so the model must get it. Where that can fail, `deliver` is given the text, which
   * then counts only if it does not throw.
   */
  checkIn(moment, fields, deliver) {
    // One at a time, or a slow stop could mark the next turn as idle.
    this.#last = this.#last.then(() => this.#run(moment, fields, deliver)).catch(() => undefined);
    return this.#last;
  }

  close() {
    this.#push = undefined;
    this.#watcher?.close();
  }

  async #run(moment, fields, deliver) {
    if (moment === "wake" && !this.#push) return undefined;
    const [command, ...args] = this.#hooks[moment];
    const input = {
      session_id: this.id,
      cwd: this.#cwd,
      hook_event_name: EVENTS[moment],
      one_off: this.#isOneOff,
      confirms: true,
      ...fields,
    };
    const child = spawn(command, args, { timeout: TIMEOUT_MS, windowsHide: true, stdio: ["pipe", "pipe", "ignore"] });
    const ended = new Promise((resolve) => child.on("error", resolve).on("exit", resolve));
    // The gate ends without reading when there is no news.
    child.stdin.on("error", () => {}).write(JSON.stringify(input));
    try {
      const output = await firstLine(child);
      if (!output) return undefined;
      const { additionalContext, watchPaths, permissionDecisionReason } = JSON.parse(output).hookSpecificOutput;
      if (watchPaths && this.#push) this.#listen(watchPaths[0]);
      if (additionalContext) {
        await deliver?.(additionalContext);
        child.stdin.write("\n");
      }
      return additionalContext ?? permissionDecisionReason;
    } finally {
      child.stdin.end();
      await ended;
    }
  }

  #listen(bell) {
    this.#watcher?.close();
    const answer = () => this.checkIn("wake", {}, (text) => this.#push(text));
    // Without the watch, the session looks idle and silent, and gets a run in its place.
    this.#watcher = watch(bell, { persistent: false }, answer).on("error", () => {});
  }
}

/** Resolves to undefined if the hook ends without a whole line. */
function firstLine(child) {
  return new Promise((resolve) => {
    let output = "";
    child.on("error", () => resolve());
    child.stdout.on("close", () => resolve());
    child.stdout.setEncoding("utf8").on("data", (text) => {
      output += text;
      if (output.endsWith("\n")) resolve(output);
    });
  });
}
