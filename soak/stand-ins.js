import { createServer } from "node:net";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { processesIn } from "../test/support/processes.js";
import { Agent } from "./agent.js";
import { answerOf, argsOf, hasFlippedWord } from "./faces.js";
import { lendersOf, signalOwn } from "./machine.js";

/** The soak's end of stand-in.cjs. It records each process that the program starts, and has it play its part. */
export class StandIns {
  /** The runs that are alive. */
  live = new Set();
  #busy = 0;
  #soak;
  #parts;
  #server;

  /** `parts.run` and `parts.notification` say what follows. A run's part may resolve to an exit code. */
  constructor(soak, parts) {
    this.#soak = soak;
    this.#parts = parts;
    this.#server = createServer((socket) => {
      this.#busy++;
      this.#attend(socket)
        .catch(({ stack }) => {
          soak.ledger.crashes.push(stack);
          socket.destroy();
        })
        .finally(() => this.#busy--);
    }).listen(join(soak.box.root, "stand-ins.sock"));
  }

  get isIdle() {
    return this.#busy === 0;
  }

  close() {
    this.#server.close();
  }

  async #attend(socket) {
    const { ledger } = this.#soak;
    const closed = new Promise((resolve) => socket.on("close", resolve));
    const input = createInterface({ input: socket });
    // A stand-in that is killed resets its socket.
    for (const emitter of [socket, input]) emitter.on("error", () => {});
    const lines = input[Symbol.asyncIterator]();
    const line = () => lines.next().then(({ value }) => value && JSON.parse(value));
    const hear = () => Promise.race([line().catch(() => closed.then(() => {})), closed.then(() => {})]);
    const say = (message) => socket.write(`${JSON.stringify(message)}\n`);

    const hello = await hear();
    if (!hello) return;
    if (hello.program === "notify-send") {
      const [title, message] = hello.args.slice(-2);
      const task = /^Task (\d+)/.exec(title)?.[1];
      ledger.notifications.push({ task, isOfSeveral: /\(and \d+ more\)/.test(message), at: Date.now() });
      say({ exit: 0 });
      return this.#parts.notification({ task, title }, this.#soak);
    }
    const run = this.#arrive(hello, async (request) => {
      say({ args: argsOf(request) });
      return answerOf(request.verb, (await hear()) ?? { signal: "SIGKILL" });
    });
    void closed.then(() => this.live.delete(run));
    say({ exit: (await this.#parts.run(run, this.#soak)) ?? 0 });
    await closed;
  }

  #arrive({ args: [name, workflow], prompt, pid, ppid, env, cwd }, perform) {
    const { box, ledger, random } = this.#soak;
    const project = basename(cwd);
    const alive = processesIn(box.root);
    const record = {
      ...{ name, project, pid, supervisor: ppid, start: Date.now(), lenders: lendersOf(JSON.stringify(env)) },
      workflow: /w\d+w/.exec(workflow ?? prompt)?.[0],
      hasFlippedWord: hasFlippedWord(prompt),
      // Its supervisor was killed before it could say whose it is.
      isOrphan: !alive.includes(ppid),
      beside: [...this.live]
        .filter((other) => other.name === name && other.project === project && alive.includes(other.pid))
        .map((other) => other.pid),
    };
    ledger.runs.push(record);
    const agent = new Agent({ name, face: "run", perform }, this.#soak, random);
    const run = {
      ...record,
      prompt,
      call: (verb, task) => this.live.has(run) && agent.call({ verb, task, run: pid }),
      write: (verb, task) => this.live.has(run) && agent.write(verb, { task, run: pid, wake: true }),
      signalSupervisor(signal) {
        const start = Date.now();
        signalOwn(box, signal, record.isOrphan ? [] : [ppid]);
        if (signal === "SIGKILL") ledger.kills.push({ pid: ppid, start });
      },
    };
    this.live.add(run);
    return run;
  }
}
