import { readFileSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { until } from "../support/scratch.js";

let terminals = 0;

/** `agentbridge tui` on a terminal of a given size: a tmux server on a socket in the scratch folder. */
export class Terminal {
  #box;
  #socket;

  constructor(box) {
    this.#box = box;
    // A server that is still ending would take a new session with it.
    this.#socket = join(box.root, `tui-${++terminals}.socket`);
  }

  /** A shell stays behind it, which says how it ended and whether it left the terminal's modes as they were. */
  open(args = [], { columns = 80, rows = 24, env = [], command: name = "tui" } = {}) {
    const script = `stty=$1; shift; modes=$($stty -g); echo before; "$@"; code=$?
      [ "$modes" = "$($stty -g)" ] && echo "exit $code, modes kept"; read line`;
    const program = ["agentbridge", name, ...args];
    const command = [which.sync("env"), ...env, "/bin/sh", "-c", script, "sh", which.sync("stty"), ...program];
    return this.tmux("new-session", "-d", "-x", `${columns}`, "-y", `${rows}`, ...command);
  }

  screen(...flags) {
    return this.tmux("capture-pane", "-p", ...flags);
  }

  /** Resolves to the screen, once it has all of these texts or patterns. */
  shows(...wanted) {
    const has = (screen, one) => (typeof one === "string" ? screen.includes(one) : one.test(screen));
    const look = async () => {
      const screen = await this.screen();
      return wanted.every((one) => has(screen, one)) && screen;
    };
    return until(look, { timeout: 20_000 }).catch(async () => {
      throw new Error(`The screen never showed ${wanted.join(" and ")}:\n${await this.screen()}`);
    });
  }

  /** All in one chunk. A word that is not the name of a key is typed. */
  keys(...keys) {
    return this.tmux("send-keys", "--", ...keys);
  }

  async paste(text) {
    await this.tmux("load-buffer", this.#box.write("paste.txt", text));
    await this.tmux("paste-buffer", "-p");
  }

  resize(columns, rows) {
    return this.tmux("resize-window", "-x", `${columns}`, "-y", `${rows}`);
  }

  /** One of tmux's variables, such as `alternate_on`. */
  async variable(name) {
    return (await this.tmux("display-message", "-p", `#{${name}}`)).trim();
  }

  /** The process id of the board. */
  async program() {
    const shell = await this.variable("pane_pid");
    return Number(readFileSync(`/proc/${shell}/task/${shell}/children`, "utf8"));
  }

  close() {
    return this.tmux("kill-server").catch(() => {});
  }

  start(args, options) {
    const words = ["-u", "-f", "/dev/null", "-S", this.#socket, ...args];
    return this.#box.spawn(which.sync("tmux"), words, { env: { LANG: "C.UTF-8" }, ...options });
  }

  async tmux(...args) {
    const { code, stdout, stderr } = await this.start(args).ended;
    if (code !== 0) throw new Error(`tmux ${args[0]} failed: ${stderr}`);
    return stdout;
  }
}
