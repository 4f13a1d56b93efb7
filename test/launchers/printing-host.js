import { join } from "node:path";

/** Puts a program on the PATH that prints `lines` as JSON and the texts as they are, and then exits or `stays`. */
export function printing(box, program, { lines = [], stdout = "", stderr = "", code = 0, stays = false }) {
  const output = lines.map((line) => `${JSON.stringify(line)}\n`).join("") + stdout;
  const script = `#!/usr/bin/env node
    process.stdout.write(${JSON.stringify(output)});
    process.stderr.write(${JSON.stringify(stderr)});
    process.exitCode = ${code};
    if (${stays}) setInterval(() => {}, 1000);`;
  box.write(join(box.bin, program), script, 0o755);
}

/** Configures an agent named `spare` to fall back to. */
export function addSpare(box) {
  const spare = { command: "node", args: ["-p", "'Spare'"], permissions: ["read-only"] };
  box.configure({ agents: { spare } });
}
