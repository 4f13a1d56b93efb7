import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { CHECKOUT, until } from "../support/scratch.js";
import { teamTest } from "../worktree/repository.js";

export const LINES = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\n";
/** The project's check fails while any `.txt` file says "broken", or both of two that must not meet exist. */
const CHECK = `const fs = require("node:fs");
const bad = fs.readdirSync(".").filter((name) => name.endsWith(".txt") && /broken/.test(fs.readFileSync(name, "utf8")));
if (fs.existsSync("oil") && fs.existsSync("water")) bad.push("oil and water");
if (bad.length > 0) console.error("not ok:", bad.join(", "));
process.exit(bad.length > 0 ? 1 : 0);`;

export const BWRAP = which.sync("bwrap", { nothrow: true });

/** `test`, with `shop` as a repository that has a commit, and `crew` to hand out work in it. */
export const test = teamTest.extend({
  crew: async ({ box, team, shop }, use) => {
    shop.commit({ "a.txt": LINES, "b.txt": LINES, "check.cjs": CHECK, ".gitignore": "*.log\n.env\nnode_modules\n" });
    shop.git("config", "user.name", "Person");
    shop.git("config", "user.email", "person@example.com");
    await use(new Crew(box, team));
  },
}).concurrent;

export class Crew {
  constructor(box, team) {
    this.box = box;
    this.team = team;
    this.state = join(box.home, ".local", "state", "agentbridge");
    const args = [join(CHECKOUT, "test", "landing", "coder.cjs"), team.folder];
    for (const name of ["coder", "critic"])
      team.settings.agents[name] = { command: "node", args, permissions: ["read-only", "edit"] };
    team.configure({});
  }

  /** Each round is a function that runs in the agent, with the tools of coder.cjs. The last one repeats. */
  job(name, ...rounds) {
    this.box.write(join(this.team.folder, `${name}.json`), JSON.stringify(rounds.map(String)));
    return `job-${name}`;
  }

  /** Returns the task's id. */
  async send(job, ...flags) {
    return (await this.box.json(["send", "--to", "coder", "--subject", job, ...flags])).id;
  }

  /** Sends a job, and returns its task once that has closed or is held. */
  async finish(job, ...flags) {
    return this.wait(await this.send(job, ...flags));
  }

  wait(id) {
    return this.box.json(["wait", id, "--timeout", "90"]);
  }

  until(id, check) {
    const found = async () => [await this.team.task(id)].find(check);
    return until(found, { timeout: 90_000, what: `task ${id} and ${check}` });
  }

  /** The prompt, folder and return value of each round that a job has finished. */
  rounds(name) {
    const log = join(this.team.folder, `${name}.rounds`);
    return existsSync(log)
      ? readFileSync(log, "utf8")
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line))
      : [];
  }

  set(settings) {
    const { box, team } = this;
    team.configure({ projects: { [box.project]: { ...team.settings.projects?.[box.project], ...settings } } });
  }

  /** Sets the project's check to the one in check.cjs. */
  check() {
    this.set({ check: "node check.cjs" });
  }

  sandbox() {
    symlinkSync(BWRAP, join(this.box.bin, "bwrap"));
  }

  get worktrees() {
    const folder = join(this.state, "worktrees");
    return existsSync(folder) ? readdirSync(folder) : [];
  }
}

export function said({ thread }, kind) {
  return thread.findLast((entry) => entry.kind === kind)?.body;
}
