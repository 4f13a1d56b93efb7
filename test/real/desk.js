import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { processesIn } from "../support/processes.js";
import { until } from "../support/scratch.js";
import { HOSTS } from "./hosts/pinned.js";

/** Claude Code and Codex as a person has them open after `setup`: each in its terminal UI, sitting idle. */
export class Desk {
  #box;
  #rig;

  constructor(box, rig) {
    this.#box = box;
    this.#rig = rig;
  }

  /** Spares the test a host's first-run dialogs. */
  prepare(name) {
    const box = this.#box;
    if (name === "codex") {
      // An older one needs it to start its daemon.
      const ps = join(box.bin, "ps");
      // The benchmark loads this file too, and so cannot import `isBefore` from the source.
      const needsPs = HOSTS.codex.version.localeCompare("0.177.3", "en", { numeric: true }) < 0;
      if (needsPs && !existsSync(ps)) symlinkSync(which.sync("ps"), ps);
      const config = join(box.home, ".codex", "config.toml");
      // Codex would take fast typing for a paste, and the Enter after it for a line break.
      return void box.write(config, `disable_paste_burst = true\n${readFileSync(config, "utf8")}`);
    }
    // What Claude Code stores of its first-run dialogs.
    const answers = {
      hasCompletedOnboarding: true,
      hasSeenAutoDefaultNudge: true,
      customApiKeyResponses: { approved: [box.env.ANTHROPIC_API_KEY] },
      projects: { [box.project]: { hasTrustDialogAccepted: true } },
    };
    box.write(join(box.home, ".claude.json"), JSON.stringify(answers));
    // The default mode may ask a second model whether a command is safe.
    box.write(join(box.home, ".claude", "settings.json"), JSON.stringify({ permissions: { defaultMode: "default" } }));
  }

  /** It has had no prompt yet. */
  async openClaude() {
    this.prepare("claude");
    await this.#box.json("setup --agent claude");
    const window = await this.#rig.open("claude");
    await this.idle("claude");
    return window;
  }

  /** Its hooks are trusted in its own dialog, and it has had one prompt. */
  async openCodex() {
    this.prepare("codex");
    await this.#box.json("setup --agent codex");
    const window = await this.trustCodex();
    await window.enter("Good morning");
    await this.rest("codex", await window.turn());
    return window;
  }

  /** Opens it, and trusts the hooks that it asks about. */
  async trustCodex() {
    const window = await this.#rig.open("codex");
    // Codex drops the keys that come just after a dialog has opened.
    await until(async () => {
      const screen = await window.screen();
      if (screen.includes("Trust all")) await window.press(screen.includes("› 2. Trust all") ? "Enter" : "2");
      return /gpt-/i.test(screen) && !screen.includes("Trust all");
    });
    return window;
  }

  /** Ends a turn, and waits until the host has reported that. */
  async rest(name, turn) {
    await turn.end();
    await this.idle(name);
  }

  idle(name) {
    const isIdle = async () =>
      (await this.#box.json("agents")).agents.some((one) => one.name === name && one.state === "idle");
    return until(isIdle, { what: `${name} to be idle`, timeout: 60_000 });
  }

  /** The commands of agentbridge that are running, such as `courier`. */
  get ourProcesses() {
    return processesIn(this.#box.root).flatMap((pid) => {
      const [, program, command] = commandLineOf(pid);
      if (command?.endsWith("waiter.cjs")) return ["waiter"];
      return [this.#box.program, join(this.#box.config, "..", "bin", "hook")].includes(program) ? [command] : [];
    });
  }

  /** Codex's terminal UI leaves its daemon behind, and the daemon an updater. */
  async clear() {
    await this.#box.spawn("codex", ["app-server", "daemon", "stop"]).ended;
    for (const pid of processesIn(this.#box.root))
      if (commandLineOf(pid).includes("pid-update-loop")) process.kill(pid);
  }
}

function commandLineOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
  } catch {
    return [];
  }
}
