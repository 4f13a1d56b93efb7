import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The line that setup installs for PostToolUse, run as a host runs it, by a session that has been told everything. */
export async function quietHooks(box, rounds) {
  await box.json("setup --agent claude");
  await box.json("send --to claude --subject Waiting --no-wake");
  const { hooks } = JSON.parse(readFileSync(join(box.home, ".claude", "settings.json"), "utf8"));
  const line = hooks.PostToolUse[0].hooks[0].command;
  const call = {
    session_id: "quiet",
    cwd: box.project,
    hook_event_name: "PostToolUse",
    tool_response: "x".repeat(8000),
  };
  const run = (command, args) => {
    const start = performance.now();
    const { stdout, stderr } = spawnSync(command, args, {
      cwd: box.project,
      env: box.env,
      input: JSON.stringify(call),
    });
    return { ms: performance.now() - start, bytes: stdout.length + stderr.length };
  };
  if (run("/bin/sh", ["-c", line]).bytes === 0) throw new Error("The first hook should have told of the open tasks.");

  const samples = { node: [], hook: [], bytes: 0 };
  for (let index = 0; index < rounds; index++) {
    samples.node.push(run(process.execPath, ["-e", "0"]).ms);
    const { ms, bytes } = run("/bin/sh", ["-c", line]);
    samples.hook.push(ms);
    samples.bytes += bytes;
  }
  return samples;
}
