// Starting Node is most of what a short command costs, and tests run thousands. So those share a few processes.
import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";

const SCRIPT = fileURLToPath(new URL("reused-process.cjs", import.meta.url));
const MAX_IDLE = 6;

/**
 * The commands that answer and exit. One that waits, supervises, serves or handles signals needs a process of its
 * own. reuse.test.js runs each of these both ways.
 */
export const SHORT_COMMANDS = new Set(
  `send claim question answer review done fail release cancel reassign reopen depend comment dismiss
  inbox show status why board activity search agents who-coordinates join wake whoami project clean
  message messages log memory context guide guidance checkpoint checkpoints overview reset constitution
  reserve unreserve export import ps stats dispatch hook statusline`.split(/\s+/),
);

const idle = new Set();

/** Whether the command would do just the same in a process that has run others. */
export function isReusable(args, env, clock) {
  const isValue = (index) => args[index - 1] === "--as" || args[index - 1] === "--project";
  const command = args.find((word, index) => !word.startsWith("-") && !isValue(index));
  // Node reads these only as it starts. The shifted clock is the one preload that a reused process has too.
  const isForNode = ([name, value]) => /^(NODE_|LC_|LANG$|TZ$)/.test(name) && value !== undefined && value !== clock;
  const isHelp = args.length <= 2 && args.at(-1) === "--help";
  return (isHelp || SHORT_COMMANDS.has(command)) && !Object.entries(env).some(isForNode);
}

/** Resolves to the code and output, as for a process of its own. */
export function runReusing(program, { args, cwd, env, input }) {
  const child = [...idle].findLast((one) => one.program === program) ?? start(program);
  const wasIdle = idle.delete(child);
  const variables = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
  const command = {
    args: args.map((word) => `${word}`.toWellFormed()),
    cwd,
    env: Object.fromEntries(variables),
    input,
  };
  let hasBegun = false;
  return new Promise((resolve) => {
    child.removeAllListeners("message").removeAllListeners("close");
    child.on("message", ({ result, isSpent }) => {
      hasBegun = true;
      if (!result) return;
      if (isSpent || idle.size >= MAX_IDLE) child.kill("SIGKILL");
      else idle.add(child);
      resolve(result);
    });
    child.on("close", (code, signal) => {
      idle.delete(child);
      // The test before this one may have ended it along with its own processes.
      resolve(wasIdle && !hasBegun ? runReusing(program, command) : { code, signal, stdout: "", stderr: child.crash });
    });
    // If it has gone, `close` says so.
    child.send(command, () => {});
  });
}

/** It ends by itself when this process does. */
function start(program) {
  const stdio = ["ignore", "ignore", "pipe", "ipc"];
  const child = spawn(process.execPath, [SCRIPT, program], { cwd: "/", env: {}, stdio, serialization: "advanced" });
  // Only a crash writes there.
  child.stderr.setEncoding("utf8").on("data", (text) => {
    child.crash += text;
  });
  return Object.assign(child, { program, crash: "" });
}
