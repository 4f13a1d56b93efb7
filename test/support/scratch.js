import { execFileSync, spawn } from "node:child_process";
import {
  cpSync,
  lchownSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { isReusable, REUSABLE_COMMANDS, runReusing } from "./reuse.js";

/** The variable names a copy that another user can read: see test/real/readable-checkout.js. */
export const CHECKOUT = process.env.READABLE_CHECKOUT ?? fileURLToPath(new URL("../..", import.meta.url));
export const PROGRAM = join(CHECKOUT, "dist", "agentbridge.cjs");

/**
 * A machine of its own for one test, demo or benchmark: a home folder, a board and the git repository `shop`. Its
 * environment is built from nothing and its PATH holds only Node and our program, so no real agent can be reached.
 */
export class Scratch {
  /** The processes that listen, and would outlive the test. */
  servers = [];
  reusesProcesses = false;
  /** Which commands do, if so. */
  reusable = REUSABLE_COMMANDS;

  constructor({ parent = tmpdir(), program = PROGRAM } = {}) {
    this.program = program;
    this.root = realpathSync.native(mkdtempSync(join(parent, "agentbridge-")));
    this.home = this.folder("home");
    this.bin = this.folder("bin");
    this.data = join(this.home, ".agentbridge");
    this.config = join(this.home, ".config", "agentbridge", "config.json");
    this.project = this.repository("shop");
    this.env = { HOME: this.home, AGENTBRIDGE_HOME: this.data, PATH: this.bin, AGENTBRIDGE_NOTIFY: "0" };
    // Node would fill in the real one, and that is the home folder there.
    if (process.platform === "win32") this.env.USERPROFILE = this.home;
    symlinkSync(process.execPath, join(this.bin, "node"));
    symlinkSync(program, join(this.bin, "agentbridge"));
  }

  /** From now on, programs run as this `{ uid, gid }`, who owns the machine's files. Only root may call it. */
  giveTo(user) {
    this.user = user;
    execFileSync("chown", ["-hR", `${user.uid}:${user.gid}`, this.root]);
  }

  #own(path) {
    if (!this.user || !path.startsWith(this.root)) return;
    lchownSync(path, this.user.uid, this.user.gid);
    this.#own(dirname(path));
  }

  folder(name) {
    const path = join(this.root, name);
    mkdirSync(path, { recursive: true });
    this.#own(path);
    return path;
  }

  /** As much of a git repository as it takes to be a project. */
  repository(name) {
    this.write(join(name, ".git", "HEAD"), "ref: refs/heads/main\n");
    return join(this.root, name);
  }

  /** `path` is absolute, or relative to the scratch folder. */
  write(path, content, mode) {
    const file = path.startsWith(this.root) ? path : join(this.root, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { mode });
    this.#own(file);
    return file;
  }

  /** A copy of the built package in the folder `name`, for a test that moves or damages it. Returns its program. */
  copyOfPackage(name) {
    for (const part of ["dist", "hooks", "templates"])
      cpSync(join(CHECKOUT, part), join(this.folder(name), part), { recursive: true });
    return join(this.root, name, "dist", "agentbridge.cjs");
  }

  configure(settings) {
    this.write(this.config, JSON.stringify(settings));
  }

  /**
   * Starts any program. `input` goes to stdin, which is then closed unless `keepStdin` is set. `env` adds variables.
   * The child's `ended` resolves to its code and output, and `output` has what it has printed so far.
   */
  spawn(command, args, { cwd = this.project, env, input = "", keepStdin, ...options } = {}) {
    const child = spawn(command, args, { cwd, env: { ...this.env, ...env }, ...this.user, ...options });
    child.output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => {
        child.output[name] += text;
      });
    }
    child.stdin.on("error", () => {})[keepStdin ? "write" : "end"](input);
    child.ended = new Promise((resolve, reject) => {
      child.on("error", reject).on("close", (code, signal) => resolve({ code, signal, ...child.output }));
    });
    return child;
  }

  /** Starts the built CLI. `args` is a list, or a string to split at spaces. */
  start(args, options) {
    return this.spawn(process.execPath, [this.program, ...words(args)], options);
  }

  /** Runs the built CLI to its end. With `reusesProcesses`, most commands do not start a process of its own. */
  run(args, options = {}) {
    const { cwd = this.project, input = "", env: added, ...others } = options;
    const env = { ...this.env, ...added };
    const isPlain = this.reusesProcesses && this.program === PROGRAM && Object.keys(others).length === 0;
    const sharesCouriers = this.reusable.has("courier");
    return isPlain && isReusable(words(args), env, preload("clock.cjs").NODE_OPTIONS, this.reusable)
      ? runReusing({ program: PROGRAM, user: this.user }, { args: words(args), cwd, env, input, sharesCouriers })
      : this.start(args, options).ended;
  }

  /** Runs a command that must succeed, and returns its JSON. */
  async json(args, options) {
    const { code, stdout, stderr } = await this.run(["--json", ...words(args)], options);
    if (code !== 0) throw new Error(`agentbridge ${words(args).join(" ")} exited with ${code}: ${stdout}${stderr}`);
    return JSON.parse(stdout);
  }

  /** Calls the hook as a host would. `text` is what the model gets to read. */
  async hook(host, event, session, { fields, ...options } = {}) {
    const call = { session_id: session, cwd: options.cwd ?? this.project, hook_event_name: event, ...fields };
    const result = await this.run(["hook", host], { input: JSON.stringify(call), ...options });
    const reply = result.stdout ? JSON.parse(result.stdout) : undefined;
    return { ...result, reply, text: reply?.hookSpecificOutput?.additionalContext ?? reply?.reason ?? "" };
  }

  /** File times are coarse, so what was written just before a claim would count as its work. */
  async pastTick() {
    const written = Date.now();
    await until(() => Date.now() > written + 20);
  }

  read(name) {
    return readFileSync(join(this.data, name), "utf8");
  }

  /** A courier that is still around ends by itself once its board has gone. */
  remove() {
    for (const server of this.servers) server.kill("SIGKILL");
    for (;;) {
      try {
        return rmSync(this.root, { recursive: true, force: true });
      } catch (error) {
        // It has written one more file meanwhile.
        if (error.code !== "ENOTEMPTY") throw error;
      }
    }
  }
}

/** The variables that load a file from this folder into a command before it starts. */
export function preload(file) {
  return { NODE_OPTIONS: `--require ${JSON.stringify(join(CHECKOUT, "test", "support", file))}` };
}

function words(args) {
  return typeof args === "string" ? args.split(" ") : args;
}

/** Asks until the answer is truthy, and returns it. The limit only ends a test that hangs. */
export async function until(check, { timeout = 90_000, what = String(check) } = {}) {
  for (const start = Date.now(); Date.now() < start + timeout; ) {
    const answer = await check();
    if (answer) return answer;
    // On a busy machine, looking often would take the time from what is waited for.
    await new Promise((resolve) => setTimeout(resolve, Math.min(25 + (Date.now() - start) / 20, 150)));
  }
  throw new Error(`Gave up waiting for ${what}`);
}
