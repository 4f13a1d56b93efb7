import { join } from "node:path";
import { processesIn } from "../support/processes.js";
import { until } from "../support/scratch.js";

/** A program on a terminal of its own: a tmux server on a socket in the scratch folder. */
export class Window {
  #box;
  #socket;

  constructor(box, name) {
    this.#box = box;
    this.#socket = join(box.root, `${name}.socket`);
  }

  open(...command) {
    return this.#tmux("new-session", "-d", "-x", "200", "-y", "50", "env", ...command);
  }

  screen() {
    return this.#tmux("capture-pane", "-p", "-J");
  }

  async shows(text) {
    await until(async () => (await this.screen()).includes(text), { timeout: 60_000 }).catch(async () => {
      throw new Error(`The screen never showed "${text}":\n${await this.screen()}`);
    });
  }

  /** Types a line, and presses Enter once it is there. */
  async enter(line) {
    await this.#tmux("send-keys", "-l", "--", line);
    await this.shows(line);
    await this.press("Enter");
  }

  press(key) {
    return this.#tmux("send-keys", key);
  }

  /** Hangs up, as closing a terminal does, and waits until the program has gone. */
  async close() {
    const pid = Number(await this.#tmux("display-message", "-p", "#{pane_pid}").catch(() => 0));
    if (!pid) return;
    await this.#tmux("kill-server");
    await until(() => !processesIn(this.#box.root).includes(pid), { what: "the program in the terminal to exit" });
  }

  async #tmux(...args) {
    const words = ["-u", "-f", "/dev/null", "-S", this.#socket, ...args];
    const { code, stdout, stderr } = await this.#box.spawn("tmux", words, { env: { LANG: "C.UTF-8" } }).ended;
    if (code !== 0) throw new Error(`tmux ${args[0]} failed: ${stderr}`);
    return stdout;
  }
}
