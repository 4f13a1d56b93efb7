import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, win32 } from "node:path";
import { test as base, expect } from "vitest";
import { until } from "../../support/scratch.js";
import { NODE, TOOLS, Wine } from "./wine.js";

/** Where npm puts programs. */
export const PREFIX = "C:\\users\\Jo O'Neil\\AppData\\Roaming\\npm";
const DIST = `${PREFIX}\\node_modules\\agentbridge\\dist`;
export const PROGRAM = `${DIST}\\agentbridge.cjs`;
const SYSTEM = "C:\\windows\\system32";
/** Only ends a test that hangs. */
const PATIENCE_MS = 180_000;

/** A person's account: a home folder, a board and a project, with an environment that is built from nothing. */
class Account {
  constructor(wine, name) {
    this.wine = wine;
    this.home = `C:\\users\\${name}`;
    this.project = `${this.home}\\my shop`;
    this.data = `${this.home}\\.agentbridge`;
    this.env = {
      // Wine's cmd.exe cannot run npm's batch files, so our own comes first.
      Path: [SYSTEM, win32.dirname(NODE), `${DIST}\\bin`, PREFIX].join(";"),
      PATHEXT: ".COM;.EXE;.BAT;.CMD;.VBS;.JS",
      ComSpec: `${SYSTEM}\\cmd.exe`,
      SystemRoot: "C:\\windows",
      USERPROFILE: this.home,
      HOMEDRIVE: "C:",
      HOMEPATH: this.home.slice(2),
      APPDATA: `${this.home}\\AppData\\Roaming`,
      LOCALAPPDATA: `${this.home}\\AppData\\Local`,
      TEMP: `${this.home}\\Temp`,
      TMP: `${this.home}\\Temp`,
      AGENTBRIDGE_HOME: this.data,
      AGENTBRIDGE_NOTIFY: "0",
    };
    this.write(".git/HEAD", "ref: refs/heads/main\n");
    mkdirSync(this.unix(this.env.TEMP));
  }

  /** Here and below, a path is absolute or starts at the project. */
  unix(path) {
    return this.wine.unix(win32.resolve(this.project, path));
  }

  write(path, text) {
    mkdirSync(dirname(this.unix(path)), { recursive: true });
    writeFileSync(this.unix(path), text);
  }

  /** Undefined if there is no such file. */
  read(path) {
    return existsSync(this.unix(path)) ? readFileSync(this.unix(path), "utf8") : undefined;
  }

  /** Adds to the settings. */
  configure(settings) {
    const file = `${this.home}\\.config\\agentbridge\\config.json`;
    this.write(file, JSON.stringify({ ...JSON.parse(this.read(file) ?? "{}"), ...settings }));
  }

  /** Defines the one agent, whose program npm has installed and runs this script. */
  agent(name, script, settings) {
    this.write(`${this.home}\\${name}.js`, script);
    const agent = { command: "fake-host", permissions: ["read-only", "edit"], ...settings };
    this.configure({ agents: { [name]: agent } });
  }

  spawn(program, args, { cwd = this.project, env, ...options } = {}) {
    return this.wine.spawn(program, args, { cwd, env: { ...this.env, ...env }, ...options });
  }

  /** Runs a line as Node and Rust have cmd.exe run one. */
  cmd(line, options) {
    const args = ["/d", "/s", "/c", `"${line}"`];
    return this.spawn(this.env.ComSpec, args, { windowsVerbatimArguments: true, ...options }).ended;
  }

  /** Starts the installed program. `args` is a list, or a string to split at spaces. */
  start(args, options) {
    return this.spawn(NODE, [PROGRAM, ...words(args)], options);
  }

  /** Runs a command that must succeed, and returns its JSON. */
  async json(args, options) {
    return JSON.parse(await outputOf(this.start(["--json", ...words(args)], options).ended));
  }

  /** Unlike a command, this starts no courier. Of two commits with one `seq`, the first counts. */
  events(type) {
    const seen = new Set();
    const lines = this.read(`${this.data}\\activity.jsonl`)?.split("\n").slice(0, -1) ?? [];
    const commits = lines.map((line) => JSON.parse(line)).filter(({ seq }) => !seen.has(seq) && seen.add(seq));
    return commits.flatMap(({ events }) => events).filter((event) => event.type === type);
  }

  until(check) {
    return until(check, { timeout: PATIENCE_MS });
  }
}

/** `test`, with an account as `pc`. The tests of a file share a Windows, in which its npm has installed the package. */
export const test = base.extend({
  wine: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads the pattern to find a fixture's dependencies
    async ({}, use) => {
      const wine = new Wine();
      try {
        await wine.boot();
        await install(new Account(wine, "Jo O'Neil"));
        await use(wine);
      } finally {
        await wine.remove();
      }
    },
    { scope: "file" },
  ],

  pc: async ({ wine, task }, use) => {
    const pc = new Account(wine, `Zoë ${task.id}`);
    await use(pc);
    expect(pc.read(`${pc.data}\\log\\faults.jsonl`)).toBeUndefined();
  },
});

/** Installs ours, and the stand-in for a host. Our own npm fills the cache, so that nothing in Wine needs the network. */
async function install(pc) {
  const tarball = `${TOOLS}\\agentbridge.tgz`;
  const cache = `${pc.env.LOCALAPPDATA}\\npm-cache`;
  copyFileSync(process.env.TARBALL, pc.unix(tarball));
  const npm = (...args) => execFileSync("npm", args, { cwd: pc.wine.root, encoding: "utf8" }).trim();
  const quiet = ["--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error", "--global"];
  npm("install", ...quiet, "--cache", pc.unix(cache), "--prefix", join(pc.wine.root, "unused"), pc.unix(tarball));
  const env = { npm_config_registry: npm("config", "get", "registry"), npm_config_prefix: PREFIX };
  const program = win32.join(NODE, "..", "node_modules", "npm", "bin", "npm-cli.js");
  const args = [program, "install", ...quiet, "--offline", "--install-links", tarball, `${TOOLS}\\fake-host`];
  await outputOf(pc.spawn(NODE, args, { env }).ended);
}

/** Of a program that must succeed. */
export async function outputOf(ended) {
  const { code, stdout, stderr } = await ended;
  if (code !== 0) throw new Error(`It exited with ${code}: ${stdout}${stderr}`);
  return stdout;
}

function words(args) {
  return typeof args === "string" ? args.split(" ") : args;
}
