import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "./scratch.js";

const MOMENTS = {
  SessionStart: "start",
  UserPromptSubmit: "prompt",
  PreToolUse: "before-tool",
  PostToolUse: "tool",
  Stop: "stop",
  FileChanged: "wake",
  SessionEnd: "end",
};

let calls = 0;

/** Calls a hook through the shell gate. `startedNode` says whether the gate let it through. */
export async function throughGate(box, host, event, session, { fields, shell = "/bin/sh", env, ...options } = {}) {
  const program = join(box.root, "noting-agentbridge");
  if (!existsSync(program)) box.write(program, '#!/bin/sh\necho yes > "$NOTE"\nexec agentbridge "$@"\n', 0o755);
  const note = join(box.root, `note-${calls++}`);
  const call = { session_id: session, cwd: options.cwd ?? box.project, hook_event_name: event, ...fields };
  const child = box.spawn(shell, [join(CHECKOUT, "hooks", "gate.sh"), host, MOMENTS[event]], {
    input: JSON.stringify(call),
    env: { agentbridge_program: program, NOTE: note, ...env },
    ...options,
  });
  const result = await child.ended;
  return { ...result, startedNode: existsSync(note) && readFileSync(note, "utf8") === "yes\n" };
}

/** Takes a session through every hook of one turn, after which the gate knows them all. */
export async function takeTurn(box, host, session, options) {
  for (const event of ["UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"]) {
    await throughGate(box, host, event, session, options);
  }
}
