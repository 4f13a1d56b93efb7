import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { appendCommit } from "./journal-lines.js";
import { processesIn, waitersIn } from "./processes.js";
import { CHECKOUT, until } from "./scratch.js";

const FAKE_AGENT = join(CHECKOUT, "test", "support", "fake-agent.cjs");

const TIMED_HOLDS = ["cooldown", "hourly_limit", "wake_limit", "daily_budget"];

/** Fake agents and a fake desktop on a scratch machine. */
export class Team {
  constructor(box, skip) {
    this.box = box;
    this.skip = skip;
    this.folder = box.folder("fakes");
    this.settings = { agents: {} };
    box.env.FAKE_AGENTS = this.folder;
  }

  configure(settings) {
    this.box.configure(Object.assign(this.settings, settings));
  }

  /**
   * Defines a configured command. It follows one script for each launch, and the last one from then on. A step is an
   * agentbridge command, or an object that names a step of fake-agent.cjs.
   */
  agent(name, scripts, { ignoresStdin, ...settings } = {}) {
    this.box.write(join(this.folder, `${name}.json`), JSON.stringify({ scripts, ignoresStdin }));
    this.settings.agents[name] = { command: this.#install("fake-agent"), ...settings };
    this.configure({});
  }

  /** Defines a configured command that may be asked at any level, and is this Node script. `prompt` is its input. */
  program(name, code, settings = {}) {
    const script = `const prompt = require("node:fs").readFileSync(0, "utf8");\n${code}`;
    const args = [this.box.write(join(this.folder, `${name}.cjs`), script)];
    this.settings.agents[name] = { command: "node", args, permissions: ["read-only", "edit"], ...settings };
    this.configure({});
  }

  /** Asks through the CLI, and returns the result, failed or not, with the command's `exitCode`. */
  async ask(args, options) {
    const { code, stdout, stderr } = await this.box.run(["--json", "ask", ...args], options);
    return { ...JSON.parse(stdout), exitCode: code, stderr };
  }

  /** Puts a fake `claude` or `codex` on the PATH, for the agent `name`. */
  host(host, scripts, name = host) {
    this.box.write(join(this.folder, `${name}.json`), JSON.stringify({ scripts }));
    this.#install(host);
  }

  /** Turns notifications on, with a `notify-send` that records its arguments and then runs `code`. */
  desktop(code = "") {
    this.skip(process.platform !== "linux", "the notifier here is the real desktop, which cannot be faked");
    const log = JSON.stringify(join(this.folder, "notifications.jsonl"));
    const record = `require("node:fs").appendFileSync(${log}, JSON.stringify(process.argv.slice(2)) + "\\n");`;
    this.#install("notify-send", record + code);
    this.box.env.AGENTBRIDGE_NOTIFY = "1";
  }

  #install(program, code = `require(${JSON.stringify(FAKE_AGENT)});`) {
    // What is started for another project does not inherit the variable.
    const start = `process.env.FAKE_AGENTS ??= ${JSON.stringify(this.folder)};`;
    return this.box.write(join(this.box.bin, program), `#!/usr/bin/env node\n${start}\n${code}\n`, 0o755);
  }

  get launches() {
    return jsonLines(join(this.folder, "launches.jsonl"));
  }

  /** The arguments and variables of each `codex queue`. */
  get queued() {
    return jsonLines(join(this.folder, "queued.jsonl"));
  }

  /** What the fake agents' own agentbridge commands gave. */
  get commands() {
    return jsonLines(join(this.folder, "commands.jsonl"));
  }

  /** Apart from those that only report a launch. */
  get notifications() {
    return this.#raised.filter(({ message }) => !message.includes("was started headless"));
  }

  get launchNotifications() {
    return this.#raised.filter(({ message }) => message.includes("was started headless"));
  }

  get #raised() {
    return jsonLines(join(this.folder, "notifications.jsonl")).map((args) => {
      const [title, message] = args.filter((arg) => !arg.startsWith("-"));
      return { title, message };
    });
  }

  get commits() {
    return jsonLines(join(this.box.data, "activity.jsonl"));
  }

  /** The events that count: of two commits with one `seq`, the first. */
  get events() {
    const seen = new Set();
    return this.commits.filter(({ seq }) => !seen.has(seq) && seen.add(seq)).flatMap(({ events }) => events);
  }

  /** Appends a commit as a program would that bypasses the CLI. */
  writeByHand(events) {
    appendCommit(this.box, { actor: { name: "gemini" }, events });
  }

  send(to, flags = [], options = {}) {
    return this.box.json(["send", "--to", to, "--subject", "Fix the cart", ...flags], options);
  }

  /** Reads a task as a bystander, whose look acknowledges nothing. */
  task(id = "1") {
    return this.box.json(["show", id, "--as", "devin"]);
  }

  /** Resolves once this many agents stand at the gate. */
  reached(gate, times = 1) {
    const arrivals = () => jsonLines(join(this.folder, "gates.jsonl")).filter((entry) => entry.gate === gate);
    return until(() => arrivals().length >= times, { what: `the gate ${gate}`, timeout: 90_000 });
  }

  open(gate) {
    this.box.write(join(this.folder, `${gate}.open`), "");
  }

  get processes() {
    return processesIn(this.box.root);
  }

  /**
   * Resolves once no process is left. After that nothing more can happen, so a test may assert what did not. One that
   * only waits for a limit to end is ended here, as by a reboot.
   */
  settled() {
    const isOver = () => {
      const waiters = waitersIn(this.box);
      // With no limit met, a waiter is a leak, and is left for the test to fail on.
      if (
        waiters.length > 0 &&
        this.events.some(({ hold, coolUntil }) => coolUntil || TIMED_HOLDS.includes(hold?.reason))
      )
        kill(waiters);
      return this.processes.length === 0;
    };
    return until(isOver, { what: "every process to end", timeout: 90_000 });
  }

  /** Resolves to their ids once this many processes wait for a limit to end, and there is no other. */
  waiting(amount = 1) {
    const found = () => {
      const waiters = waitersIn(this.box);
      return waiters.length === amount && this.processes.length === amount && waiters;
    };
    return until(found, { what: `${amount} waiting processes, and no other`, timeout: 90_000 });
  }

  stop() {
    return until(() => {
      const left = this.processes;
      kill(left);
      return left.length === 0;
    });
  }
}

function kill(pids) {
  for (const pid of pids) {
    try {
      process.kill(pid, "SIGKILL");
    } catch {
      // It has ended by itself.
    }
  }
}

function jsonLines(path) {
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line));
}
