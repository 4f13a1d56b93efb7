import { createInterface } from "node:readline";

/** An MCP or HTTP server for the length of the soak. One that is killed is started again. */
export class Server {
  #start;
  #ledger;
  #running;

  constructor(name, start, ledger) {
    this.name = name;
    this.#start = start;
    this.#ledger = ledger;
    this.#running = this.#run();
  }

  async #run() {
    const running = await this.#start();
    running.lines = createInterface({ input: running.stderr });
    let lastWords = "";
    running.lines.on("line", (line) => {
      if (!line.startsWith("[")) lastWords = `${lastWords}\n${line}`.slice(-1000);
    });
    void running.ended.then(() => running.isMeantToEnd || this.#ledger.crashes.push(this.name + lastWords));
    return running;
  }

  get pid() {
    return this.#running.then(({ pid }) => pid);
  }

  async call(request) {
    return (await this.#running).call(request);
  }

  async signal(name) {
    process.kill(await this.pid, name);
  }

  async killAndRestart() {
    const running = await this.#running;
    running.isMeantToEnd = true;
    const kill = { start: Date.now(), end: Number.POSITIVE_INFINITY };
    this.#ledger.serverKills.push(kill);
    process.kill(running.pid, "SIGKILL");
    this.#running = running.ended.then(() => this.#run());
    await this.#running;
    kill.end = Date.now();
  }

  /** In bytes. */
  async memory() {
    const { lines } = await this.#running;
    await this.signal("SIGUSR2");
    return new Promise((resolve) => {
      lines.on("line", function take(line) {
        const [, kept, resident] = /^\[memory (\d+) (\d+)/.exec(line) ?? [];
        if (!kept) return;
        lines.off("line", take);
        resolve({ kept: Number(kept), resident: Number(resident) });
      });
    });
  }

  /** As its user would end it. Whether it does end is for the checker to see. */
  async askToEnd() {
    const running = await this.#running;
    running.isMeantToEnd = true;
    running.askToEnd();
  }
}
