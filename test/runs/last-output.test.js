import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { supervise } from "../../src/runs/process/supervise.ts";
import { block } from "../../src/system/files.ts";
import { test } from "../support/fixtures.js";

test("a program's last output is read, although this process stands still between its exit and that read", async ({
  box,
}) => {
  const start = (script, take, onExit) =>
    supervise(
      { program: "/bin/sh", args: ["-c", script], cwd: box.root, env: { PATH: "/bin:/usr/bin" }, stdin: "" },
      { take },
      { signal: new AbortController().signal, onStart() {}, onExit },
    );
  let output = "";
  const answering = start(
    "until [ -e go ]; do sleep 0.01; done; echo answer; : >said",
    (_, chunk) => {
      output += chunk;
    },
    () => setImmediate(() => block(1200)),
  );
  // Node learns of both exits at the signal of this one, and so of the other's before it has looked at its pipe again.
  const other = start("echo first", () => {
    box.write("go", "");
    while (!existsSync(join(box.root, "said"))) block(10);
    block(100);
  });
  block(200);
  await Promise.all([answering, other]);
  expect(output).toBe("answer\n");
});
