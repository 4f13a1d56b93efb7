import { join } from "node:path";
import { Team } from "../../support/fakes.js";
import { Scratch, until } from "../../support/scratch.js";
import { Line, Nats } from "./nats.js";

export const ORIGIN = "git@example.com:acme/shop.git";

/** A scratch machine with fake agents as `team`, whose checkout has a git remote. */
export class Machine extends Scratch {
  team = new Team(this);

  constructor({ origin = ORIGIN, folder = "shop" } = {}) {
    super();
    this.project = this.repository(folder);
    this.write(join(folder, ".git", "config"), `[remote "origin"]\n\turl = ${origin}\n`);
  }

  async connect(url, ...flags) {
    const connected = await this.json(["remote", "connect", url, ...flags]);
    this.name = connected.machine;
    return connected;
  }

  /** Resolves to the follower once it has caught up. */
  async follow() {
    this.follower = this.start("remote follow");
    await until(() => {
      if (this.follower.exitCode !== null) throw new Error(this.follower.output.stderr);
      return this.follower.output.stdout.includes("following");
    });
    return this.follower;
  }

  /** The commits that count, as any machine has them. */
  get history() {
    const lines = this.read("activity.jsonl").split("\n").slice(0, -1).filter(Boolean);
    const bySeq = new Map(
      lines.map((line) => JSON.parse(line)).map(({ elsewhere, sum, ...commit }) => [commit.seq, commit]),
    );
    return [...bySeq.values()];
  }

  /** Waits until a task here passes a test, and returns it. It acknowledges nothing. */
  sees(id, check = () => true) {
    const look = async () => {
      const { code, stdout } = await this.run(["show", id, "--as", "devin", "--json"]);
      return code === 0 && check(JSON.parse(stdout)) && JSON.parse(stdout);
    };
    return until(look, { timeout: 90_000, what: `task ${id} to pass ${check}` });
  }
}

/** Makes servers, lines and machines, and ends them all. */
export class Network {
  #ends = [];

  nats(count, settings) {
    const nats = new Nats();
    this.#ends.push(() => nats.stop());
    return nats.start(count, settings);
  }

  lineTo(nats) {
    const line = new Line();
    this.#ends.push(() => line.close());
    return line.to(nats);
  }

  machine(options) {
    const machine = new Machine(options);
    this.#ends.push(() => machine.team.stop().then(() => machine.remove()));
    return machine;
  }

  /** Connects these machines, and resolves once each follows the team and knows of all the others. */
  async join(url, ...machines) {
    for (const machine of machines) await machine.connect(url);
    await Promise.all(machines.map((machine) => machine.follow()));
  }

  async close() {
    for (const end of this.#ends.reverse()) await end();
  }
}
