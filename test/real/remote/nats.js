import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { Scratch, until } from "../../support/scratch.js";

const PROGRAM = "/usr/sbin/nats-server";

/** Debian's nats-server on loopback, alone or as a cluster, with its data in a scratch folder. */
export class Nats {
  box = new Scratch();
  nodes = [];

  /** `settings` are more lines for each server's config file. */
  async start(count = 1, settings = "") {
    const ports = await freePorts(2 * count);
    const routes = ports.slice(count).map((port) => `nats://127.0.0.1:${port}`);
    this.nodes = ports.slice(0, count).map((port, index) => {
      const name = `node${index}`;
      const cluster = `cluster { name: test, listen: "127.0.0.1:${ports[count + index]}", routes: ${JSON.stringify(routes)} }`;
      const store = `jetstream { store_dir: ${JSON.stringify(join(this.box.root, name))} }`;
      const lines = [`server_name: ${name}`, `listen: "127.0.0.1:${port}"`, store, count > 1 ? cluster : "", settings];
      return { name, port, config: this.box.write(`${name}.conf`, lines.join("\n")) };
    });
    await Promise.all(this.nodes.map((node) => this.revive(node)));
    return this;
  }

  get url() {
    return this.nodes.map(({ port }) => `nats://127.0.0.1:${port}`).join();
  }

  async revive(node) {
    node.child = this.box.spawn(PROGRAM, ["--config", node.config]);
    await until(() => {
      if (node.child.exitCode !== null) throw new Error(node.child.output.stderr);
      return node.child.output.stderr.includes("Server is ready");
    });
  }

  kill({ child }) {
    child.kill("SIGKILL");
    return child.ended;
  }

  async stop() {
    await Promise.all(this.nodes.map((node) => this.kill(node)));
    this.box.remove();
  }
}

/** One machine's way to the servers, which a test can cut. */
export class Line {
  isCut = false;
  /** Set to a word: once a client has sent it, nothing more comes back. */
  deafAfter;
  #isDeaf = false;
  #servers = [];
  #sockets = new Set();

  async to({ nodes }) {
    for (const { port } of nodes) {
      const server = createServer({ noDelay: true }, (client) => this.#relay(client, port)).listen(0, "127.0.0.1");
      await once(server, "listening");
      this.#servers.push(server);
    }
    this.url = this.#servers.map((server) => `nats://127.0.0.1:${server.address().port}`).join();
    return this;
  }

  #relay(client, port) {
    if (this.isCut) return void client.destroy();
    const server = connect({ port, host: "127.0.0.1", noDelay: true });
    for (const [from, to] of [
      [client, server],
      [server, client],
    ]) {
      this.#sockets.add(from);
      from.on("error", () => {}).on("close", () => this.#sockets.delete(from) && to.destroy());
      from.on("data", (bytes) => {
        this.#isDeaf ||= from === client && this.deafAfter !== undefined && bytes.includes(this.deafAfter);
        if (from === client || !this.#isDeaf) to.write(bytes);
      });
    }
  }

  cut() {
    this.isCut = true;
    for (const socket of this.#sockets) socket.destroy();
  }

  mend() {
    [this.isCut, this.#isDeaf, this.deafAfter] = [false, false, undefined];
  }

  close() {
    this.cut();
    for (const server of this.#servers) server.close();
  }
}

/** Below the range that the system hands out by itself, where no other test's socket can take one meanwhile. */
async function freePorts(count) {
  const ports = new Set();
  while (ports.size < count) {
    const port = 10_000 + Math.floor(Math.random() * 20_000);
    const server = createServer().listen(port, "127.0.0.1");
    const isFree = await once(server, "listening").catch(() => false);
    if (isFree) await once(server.close(), "close").then(() => ports.add(port));
  }
  return [...ports];
}
