import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The lines that setup installs, run as a host runs them, by a session that has been told everything. */
export async function quietHooks(box, rounds) {
  await box.json("setup --agent claude");
  await box.json("send --to claude --subject Waiting --no-wake");
  const { hooks } = JSON.parse(readFileSync(join(box.home, ".claude", "settings.json"), "utf8"));
  const run = (command, args, input) => {
    const start = performance.now();
    const { stdout, stderr } = spawnSync(command, args, { cwd: box.project, env: box.env, input });
    return { ms: performance.now() - start, bytes: stdout.length + stderr.length };
  };
  const hook = (event, fields) => {
    const call = { session_id: "quiet", cwd: box.project, hook_event_name: event, ...fields };
    return run("/bin/sh", ["-c", hooks[event][0].hooks[0].command], JSON.stringify(call));
  };
  const calls = {
    after: () => hook("PostToolUse", { tool_name: "Bash", tool_response: "x".repeat(8000) }),
    before: () => hook("PreToolUse", { tool_name: "Bash", tool_input: { command: "npm test" } }),
    edit: () => hook("PreToolUse", { tool_name: "Edit", tool_input: { file_path: join(box.project, "free.ts") } }),
  };
  if (calls.after().bytes === 0) throw new Error("The first hook should have told of the open tasks.");

  const samples = { node: [], after: [], before: [], edit: [], bytes: 0 };
  for (let index = 0; index < rounds; index++) {
    samples.node.push(run(process.execPath, ["-e", "0"]).ms);
    for (const [name, call] of Object.entries(calls)) {
      const { ms, bytes } = call();
      samples[name].push(ms);
      samples.bytes += bytes;
    }
  }
  return samples;
}
