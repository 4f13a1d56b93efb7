import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { test as base } from "../support/fixtures.js";
import { test as withTeam } from "../support/team.js";

const AUTHOR = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"];

const FIXTURES = {
  shop: async ({ box }, use) => {
    for (const name of ["git", "sh", "cat"]) symlinkSync(which.sync(name), join(box.bin, name));
    Object.assign(box.env, { GIT_CONFIG_NOSYSTEM: "1", AGENTBRIDGE_CONFIG: box.config });
    await use(new Checkout(box, box.project).init());
  },
};

/** `test`, with real git on the scratch machine and `shop` as a `Checkout` without a commit or a user.name. */
export const test = base.extend(FIXTURES);
/** The same, with fake agents as `team`. */
export const teamTest = withTeam.extend(FIXTURES).concurrent;

export class Checkout {
  constructor(box, root) {
    this.box = box;
    this.root = root;
  }

  init(...flags) {
    this.git("init", "-q", "-b", "main", ...flags);
    return this;
  }

  git(...args) {
    const { env, user } = this.box;
    const options = { cwd: this.root, env: { ...env, PATH: process.env.PATH }, stdio: "pipe", ...user };
    return execFileSync(join(this.box.bin, "git"), [...AUTHOR, ...args], options).toString();
  }

  path(name) {
    return join(this.root, name);
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) this.box.write(this.path(name), content);
    return this;
  }

  commit(files = {}) {
    this.write(files).git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", "Work");
    return this;
  }

  read(name) {
    return existsSync(this.path(name)) ? readFileSync(this.path(name), "utf8") : undefined;
  }

  /** Every file's permissions and bytes, and every symlink's target. */
  files(folder = "") {
    const at = (path) => Buffer.concat([Buffer.from(`${this.root}/`), Buffer.from(path, "latin1")]);
    const entries = readdirSync(at(folder), "latin1").flatMap((name) => {
      const path = folder + name;
      const stats = lstatSync(at(path));
      if (name === ".git") return [];
      if (stats.isDirectory()) return Object.entries(this.files(`${path}/`));
      if (stats.isSymbolicLink()) return [[path, `-> ${readlinkSync(at(path), "latin1")}`]];
      return [[path, `${(stats.mode & 0o777).toString(8)} ${readFileSync(at(path), "latin1")}`]];
    });
    return Object.fromEntries(entries);
  }

  /** What a user would notice if it were touched. */
  gitState() {
    return {
      index: existsSync(this.path(".git/index")) && readFileSync(this.path(".git/index"), "latin1"),
      head: this.read(".git/HEAD"),
      refs: this.git("for-each-ref", "refs/heads", "refs/tags", "refs/stash"),
    };
  }

  /** Which of a mirror, a clone and the repository itself have this object. */
  copiesOf(id) {
    const [mirror, clone] = ["mirror", "clone"].map((name) => new Checkout(this.box, this.box.folder(name)));
    this.git("push", "-q", "--mirror", mirror.init("--bare").root);
    this.git("clone", "-q", ".", clone.root);
    const has = (place) => place.git("cat-file", "--batch-all-objects", "--batch-check").includes(id);
    return Object.entries({ mirror, clone, repository: this }).flatMap(([name, place]) => (has(place) ? name : []));
  }

  /** Names a program wherever a repository can. Returns a function that lists those that have run. */
  nameProgramsEverywhere() {
    const log = join(this.box.root, "ran");
    const program = (name, path = `programs/${name}`) =>
      this.box.write(path, `#!/bin/sh\necho ${name} >> '${log}'\n`, 0o755);
    for (const hook of ["post-checkout", "reference-transaction", "post-index-change"]) {
      program(hook, this.path(`.git/hooks/${hook}`));
      this.git("config", "--add", "hook.a=b.event", hook);
    }
    this.write({ ".gitattributes": "* filter=x diff=x\n" });
    const settings = "filter.x.clean filter.x.smudge diff.x.textconv diff.x.command diff.external core.fsmonitor";
    for (const name of [...settings.split(" "), "gpg.program", "hook.a=b.command"]) {
      this.git("config", name, program(name));
    }
    this.git("config", "commit.gpgSign", "true");
    return () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []);
  }
}
