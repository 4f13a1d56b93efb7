import { appendFileSync, chmodSync, existsSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { until } from "../support/scratch.js";
import { HOSTS, programOf } from "./hosts/pinned.js";
import { ModelServer } from "./model/server.js";
import { Turn } from "./model/turn.js";
import { Window } from "./window.js";

/** Linked one by one, since the folders that hold them may hold the machine's own agents too. */
const SYSTEM_TOOLS = ["sh", "bash", "env", "cat", "touch"];
/** Only ends a test that hangs: a host can take many seconds to start on a busy machine. */
const PATIENCE_MS = 180_000;
const IS_ROOT = process.getuid?.() === 0;
const NOBODY = { uid: 65534, gid: 65534 };

/** Real hosts on a scratch machine, each talking to a model server of its own. */
export class Rig {
  #box;
  #models = new Map();
  #children = [];
  #windows = [];

  constructor(box) {
    this.#box = box;
  }

  /** Installs every host, knowing nothing of agentbridge yet. */
  async install() {
    const box = this.#box;
    // Hosts behave differently for root, and root gets past file permissions that would stop a user.
    if (IS_ROOT) box.giveTo(NOBODY);
    for (const tool of SYSTEM_TOOLS) symlinkSync(systemTool(tool), join(box.bin, tool));
    Object.assign(box.env, { SHELL: join(box.bin, "bash"), TMPDIR: box.folder("tmp") });
    // A sandbox can only be granted a folder that exists.
    chmodSync(box.folder(relative(box.root, box.data)), 0o700);
    for (const [name, host] of Object.entries(HOSTS)) {
      const program = join(box.bin, name);
      // That Node would look for OpenSSL's settings where it was installed, which the user may be unable to enter.
      if (host.node)
        box.write(program, `#!/bin/sh\nOPENSSL_CONF=/dev/null exec '${host.node}' '${programOf(name)}' "$@"\n`, 0o755);
      else symlinkSync(programOf(name), program);
      host.useModel(box, await this.addModel(name, host.format));
    }
    // A run in another project than its caller's has the keys that the person's profile exports.
    const exports = Object.entries(box.env).map(([name, value]) => `export ${name}='${value}'\n`);
    appendFileSync(join(box.home, ".bash_profile"), `case $- in *i*)\n${exports.join("")}esac\n`);
  }

  /** Starts a model server, and returns its base URL. Each host has one already, under the host's name. */
  addModel(name, format, options) {
    this.#models.set(name, new ModelServer(format, options));
    return this.model(name).listen();
  }

  model(name) {
    return this.#models.get(name);
  }

  /** Runs setup for a host, and does what that leaves to the user. Without `mcp`, our server is taken out again. */
  async wire(name, { mcp = true } = {}) {
    await this.#box.json(["setup", "--agent", name]);
    await HOSTS[name].afterSetup?.(this.#box);
    if (mcp) return;
    const { code, stderr } = await this.#box.spawn(name, ["mcp", "remove", "agentbridge"]).ended;
    if (code !== 0) throw new Error(`${name} did not remove our server: ${stderr}`);
  }

  /**
   * Starts a host for one turn, and returns that once the host has asked its model. It is given its own name, and so hears
   * what a window would, unless `isNamed` is false.
   */
  start(name, prompt, { isNamed = true, args = HOSTS[name].args } = {}) {
    const env = isNamed ? { AGENTBRIDGE_AGENT: name } : {};
    return this.follow(name, this.#box.spawn(name, args, { input: prompt, env }));
  }

  /**
   * Runs `agentbridge ask ...args --json`, and returns the turn once the model server `name` has been asked. The turn's
   * `result()` waits for what the command prints, and its `finish(text)` ends the turn well first.
   */
  async ask(name, args, options) {
    const child = this.#box.start(["ask", ...args, "--json"], options);
    const turn = await this.follow(name, child);
    const result = async () => JSON.parse((await child.ended).stdout);
    return Object.assign(turn, { result, finish: (text) => turn.end(text).then(result) });
  }

  /** Returns the turn once a process, or one that it has started, has asked the model server `name`. */
  follow(name, child) {
    this.#children.push(child);
    const ending = () => hasExited(child) && `exited with code ${child.exitCode ?? child.signalCode}`;
    return this.#turn(name, ending, () => child.output.stdout + child.output.stderr);
  }

  /** Opens a host's terminal UI, or a `program` that does. The window's `turn()` waits until the host asks its model. */
  async open(name, args = [], readyText = HOSTS[name].readyText, program = name) {
    const tmux = join(this.#box.bin, "tmux");
    if (!existsSync(tmux)) symlinkSync(systemTool("tmux"), tmux);
    const window = new Window(this.#box, name);
    this.#windows.push(window);
    await window.open(program, ...args);
    await window.shows(readyText);
    const { waiting } = this.#models.get(name);
    const nextRequest = () =>
      until(() => waiting.shift(), { timeout: PATIENCE_MS }).catch(async () => {
        throw new Error(`${name} did not ask its model. Its screen shows:\n${await window.screen()}`);
      });
    const turn = async () => new Turn(HOSTS[name], await nextRequest(), { nextRequest, ended: async () => {} });
    return Object.assign(window, { turn });
  }

  /**
   * Waits for our courier to start a host, and returns the turn. Its `run` is the run's id. Among runs that work side by
   * side, `task` picks the one that was woken to claim it.
   */
  async woken(name, task) {
    const isFor = ({ items }) => !task || items.some((item) => item.task === task);
    const isOwn = ({ messages }) => !task || messages.some(({ text }) => text.includes(`claim ${task}\`, do the work`));
    const started = () => this.#runsUnderWay().find((run) => run.agent === name && isFor(run));
    const { id } = await until(started, { timeout: PATIENCE_MS, what: `the courier to launch ${name}` });
    const ending = () => this.events("run.ended").find(({ run }) => run === id)?.summary;
    const turn = await this.#turn(name, ending, () => this.#box.read(join("runs", id, "output.log")), isOwn);
    return Object.assign(turn, { run: id });
  }

  /** The journal's events of one type, each with its `actor`. Unlike a command, this starts no courier. */
  events(type) {
    if (!existsSync(join(this.#box.data, "activity.jsonl"))) return [];
    const commits = this.#box.read("activity.jsonl").split("\n").slice(0, -1);
    return commits
      .map((line) => JSON.parse(line))
      .flatMap(({ actor, events }) => events.map((event) => ({ ...event, actor })))
      .filter((event) => event.type === type);
  }

  /** Lets every host end, also after a test that failed half-way. */
  async close() {
    this.#box.configure({ wake: { enabled: false } });
    for (const model of this.#models.values()) model.dismiss();
    try {
      for (const window of this.#windows) await window.close();
      await until(() => this.#children.every(hasExited) && this.#runsUnderWay().length === 0, {
        what: "the hosts to exit",
      });
    } finally {
      for (const child of this.#children) child.kill();
      for (const model of this.#models.values()) model.close();
    }
  }

  #runsUnderWay() {
    const ended = new Set(this.events("run.ended").map(({ run }) => run));
    return this.events("run.started").flatMap(({ run }) => (ended.has(run.id) ? [] : run));
  }

  /** `ending` says how the process ended, once it has. `log` gives its output, and `isOwn` knows its requests. */
  async #turn(name, ending, log, isOwn = () => true) {
    const { waiting } = this.#models.get(name);
    const failure = (problem) => new Error(`${name} ${problem}. Its output ends:\n${log().slice(-3000)}`);
    const nextMove = () =>
      until(() => ending() || waiting.some(isOwn), { timeout: PATIENCE_MS }).catch(() => {
        throw failure("neither asked its model nor exited");
      });
    const nextRequest = async () => {
      await nextMove();
      if (ending()) throw failure(`${ending()} instead of asking its model`);
      return waiting.splice(waiting.findIndex(isOwn), 1)[0];
    };
    const ended = async () => {
      await nextMove();
      if (!ending()) throw failure(`went on instead of exiting, with "${waiting.find(isOwn).messages.at(-1).text}"`);
      // The second is how the board sums up a dispatched run.
      if (!["exited with code 0", "completed"].includes(ending())) throw failure(ending());
    };
    return new Turn(HOSTS[name], await nextRequest(), { nextRequest, ended });
  }
}

function hasExited(child) {
  return child.exitCode !== null || child.signalCode !== null;
}

function systemTool(name) {
  const path = ["/usr/bin", "/bin"].map((folder) => join(folder, name)).find(existsSync);
  if (!path) throw new Error(`The real hosts need ${name} in /usr/bin or /bin.`);
  return path;
}
