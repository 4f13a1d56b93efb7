import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, cpSync, mkdtempSync, openSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { NODE_FOLDER } from "./programs.js";

export const NODE = "C:\\Program Files\\nodejs\\node.exe";
/** The scripts that run inside. */
export const TOOLS = "C:\\tools";

/** A Windows of its own, with Node where its installer would put it. */
export class Wine {
  root = mkdtempSync(join(tmpdir(), "agentbridge-wine-"));
  #env = {
    HOME: this.root,
    USER: "jo",
    PATH: "/usr/bin:/bin",
    LANG: "C.UTF-8",
    WINEPREFIX: join(this.root, "prefix"),
    WINEDEBUG: "-all",
    // Wine would offer to download the first two, and write menu entries with the third.
    WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
  };
  #socket;
  #children = [];

  async boot() {
    // This makes the prefix too. Node refuses the Windows 7 that Wine would pretend to be.
    await this.#wine(["winecfg", "-v", "win10"]).ended;
    cpSync(NODE_FOLDER, this.unix("C:\\Program Files\\nodejs"), { recursive: true });
    cpSync(new URL("inside", import.meta.url), this.unix(TOOLS), { recursive: true });
    const server = createServer({ noDelay: true });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const { ended } = this.#wine([NODE, `${TOOLS}\\starter.cjs`, String(server.address().port)]);
    const failed = ended.then((log) => Promise.reject(new Error(`Node has ended under Wine: ${log}`)));
    [this.#socket] = await Promise.race([once(server, "connection"), failed]).finally(() => server.close());
    createInterface({ input: this.#socket })
      .on("error", () => {})
      .on("line", (line) => {
        const { id, stream, text, code } = JSON.parse(line);
        const { output, end } = this.#children[id];
        if (stream) output[stream] += text;
        else end({ code, ...output });
      });
  }

  #wine(args) {
    const log = join(this.root, "wine.log");
    const fd = openSync(log, "a");
    const child = spawn("wine", args, { cwd: this.root, env: this.#env, stdio: ["ignore", fd, fd] });
    closeSync(fd);
    const missing = () => Promise.reject(new Error("Install Debian's wine and wine64, then run this again."));
    return { ended: once(child, "exit").then(() => readFileSync(log, "utf8"), missing) };
  }

  /** Where a path on the drive C: lies for us. */
  unix(path) {
    return join(this.#env.WINEPREFIX, "drive_c", ...path.split(/[\\/]/).slice(1));
  }

  /** `output` has what the program has printed so far, and `ended` resolves to that and its code. */
  spawn(program, args, { input = "", ...options }) {
    const child = { output: { stdout: "", stderr: "" } };
    child.ended = new Promise((resolve) => {
      child.end = resolve;
    });
    const id = this.#children.push(child) - 1;
    this.#socket.write(`${JSON.stringify({ id, program, args, input, options })}\n`);
    return child;
  }

  /** The command lines of this Windows's processes. */
  get processes() {
    const read = (pid, file) => {
      try {
        return readFileSync(`/proc/${pid}/${file}`, "utf8");
      } catch {
        // It has ended, or is another user's.
        return "";
      }
    };
    return readdirSync("/proc")
      .filter((pid) => Number(pid) && read(pid, "environ").includes(`WINEPREFIX=${this.#env.WINEPREFIX}\0`))
      .map((pid) => read(pid, "cmdline").replaceAll("\0", " "));
  }

  /** Ends the processes of this prefix, and no others. */
  async remove() {
    // It fails if there is none.
    for (const flag of ["-k", "-w"])
      await promisify(execFile)("wineserver", [flag], { env: this.#env }).catch(() => {});
    this.#socket?.destroy();
    rmSync(this.root, { recursive: true, force: true });
  }
}
