// The program as it runs on macOS, as far as Linux can show it.
import { readFileSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { READER } from "../../ask/steps.js";
import { takeTurn, throughGate } from "../../support/gate.js";
import { readProc } from "../../support/processes.js";
import { CHECKOUT, until } from "../../support/scratch.js";
import { test } from "../../support/team.js";

// The sh of macOS is one of these three, as the user chooses. Under that name, each keeps to POSIX.
test.for(["dash", "bash", "zsh"])("the gate works under %s as sh", async (name, { box }) => {
  const shell = join(box.folder("select"), "sh");
  symlinkSync(`/bin/${name}`, shell);
  const tool = () =>
    throughGate(box, "claude", "PostToolUse", "s1", { shell, fields: { text: "\u6c49".repeat(2000) } });
  await takeTurn(box, "claude", "s1", { shell });
  expect(await tool()).toMatchObject({ code: 0, stdout: "", stderr: "", startedNode: false });
  await box.json("send --as gemini --to claude --subject Retry --no-wake");
  expect((await tool()).stdout).toContain("Retry");
});

test("without /proc, a run whose supervisor is killed ends whole, with no further command", async ({ box, team }) => {
  const program = box.copyOfPackage("package");
  const pretence = 'Object.defineProperty(process, "platform", { value: "darwin" });';
  box.write(program, readFileSync(program, "utf8").replace(/^(#!.*\n)?/, `$&${pretence}`));
  const script = readFileSync(join(CHECKOUT, "test/real/systems/ps.cjs"), "utf8");
  const ps = box.write("ps", `#!${process.execPath}\nrequire(${JSON.stringify(box.write("ps.cjs", script))});`, 0o755);
  const mounts = ["--dev-bind", "/", "/", "--bind", "/proc", box.folder("proc"), "--tmpfs", "/proc"];
  team.agent("worker", [[{ ignore: "SIGTERM" }, { grandchild: true }, { daemon: true }, { gate: "never" }]], READER);
  const command = [process.execPath, program, "ask", "worker", "Go"];
  box.spawn("/usr/bin/bwrap", [...mounts, "--ro-bind", ps, realpathSync("/bin/ps"), ...command]);
  await team.reached("never");
  const agents = () => team.processes.filter((pid) => readProc(pid, "environ").includes("AGENTBRIDGE_TREE="));
  expect(agents().length).toBeGreaterThanOrEqual(3);
  process.kill(
    team.processes.find((pid) => readProc(pid, "cmdline") === `${command.join("\0")}\0`),
    "SIGKILL",
  );
  await until(() => agents().length === 0);
});
