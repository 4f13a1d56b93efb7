// Starting Node and loading the program are most of what a command costs, and tests run thousands. So they share a few
// processes, and so do the couriers that they start.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** To rule out the reuse of processes as the cause of a failure, run the tests with NEW_PROCESSES=1. */
export const MAY_REUSE = !process.env.NEW_PROCESSES && process.platform !== "win32";
/** Five tests run side by side, each with a command and a courier or two. */
const MAX_IDLE = 16;
/** One that takes longer to stop is killed with its test's other processes, which only costs a new start. */
const STOP_PATIENCE_MS = 500;

/**
 * The commands that end by themselves, and print only through Node. One that serves, or hands its streams to another
 * program, needs a process of its own. reuse.test.js runs each of these both ways.
 */
export const REUSABLE_COMMANDS = new Set(
  `send claim question answer review done fail release cancel reassign reopen depend comment dismiss edit plan
  inbox show status why board activity search agents who-coordinates join wake whoami project clean wait report
  message messages log memory context guide guidance checkpoint checkpoints overview reset constitution
  reserve unreserve export import ps stats hook statusline courier complete
  ask run dispatch fanout race runs allow deny allowed providers endpoint trust quota handoff pause resume
  land undo diff worktree snapshot workflow pipeline fix ensemble setup uninstall doctor`.split(/\s+/),
);

const idle = new Set();
/** The command that each other process is running. */
const busy = new Map();

/** Whether the command would do just the same in a process that has run others. */
export function isReusable(args, env, clock, commands = REUSABLE_COMMANDS) {
  const isValue = (index) => args[index - 1] === "--as" || args[index - 1] === "--project";
  const command = args.find((word, index) => !word.startsWith("-") && !isValue(index));
  // Node reads these only as it starts. The shifted clock is the one preload that a reused process has too.
  const isForNode = ([name, value]) => /^(NODE_|LC_|LANG$|TZ$)/.test(name) && value !== undefined && value !== clock;
  const isHelp = args.length <= 2 && args.at(-1) === "--help";
  const opensStream = args.some((word) => /\/dev\/(std|fd)/.test(word));
  return (isHelp || commands.has(command)) && !opensStream && !Object.entries(env).some(isForNode);
}

/** Resolves to the code and output, as for a process of its own. `onBegun` is called once it works in its folder. */
export function runReusing(runner, { args, cwd, env, input = "", ...manner }, onBegun) {
  const fits = ({ program, user }) => program === runner.program && user?.uid === runner.user?.uid;
  const child = [...idle].findLast(fits) ?? start(runner);
  const wasIdle = idle.delete(child);
  const variables = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
  const command = {
    args: args.map((word) => `${word}`.toWellFormed()),
    cwd,
    env: Object.fromEntries(variables),
    input,
    ...manner,
  };
  let hasBegun = false;
  const ended = new Promise((resolve) => {
    child.removeAllListeners("message").removeAllListeners("close");
    child.on("message", ({ courier, result, isSpent }) => {
      if (!hasBegun) onBegun?.();
      hasBegun = true;
      if (courier) void runReusing(runner, courier, () => tell(child, "courier"));
      if (!result) return;
      busy.delete(child);
      if (isSpent || idle.size >= MAX_IDLE) child.kill("SIGKILL");
      else idle.add(child);
      resolve(result);
    });
    child.on("close", (code, signal) => {
      idle.delete(child);
      busy.delete(child);
      // The test before this one may have ended it along with its own processes.
      if (wasIdle && !hasBegun) return resolve(runReusing(runner, command, onBegun));
      if (!hasBegun) onBegun?.();
      resolve({ code, signal, stdout: "", stderr: child.crash });
    });
    tell(child, command);
  });
  busy.set(child, { cwd, ended });
  return ended;
}

/** Asks the commands that are left in a scratch machine to stop, so that their processes can serve the next test. */
export async function stopReused(root) {
  const left = [...busy].filter(([, { cwd }]) => `${cwd}/`.startsWith(`${root}/`));
  for (const [child] of left) tell(child, "stop");
  await Promise.race([Promise.all(left.map(([, { ended }]) => ended)), sleep(STOP_PATIENCE_MS)]);
}

/** If it has gone, `close` says so. */
function tell(child, message) {
  child.send(message, () => {});
}

/** It ends by itself when this process does. */
function start({ program, user }) {
  // Another user may be able to read only the copy of the checkout that holds the program.
  const script = join(program, "..", "..", "test", "support", "reused-process.cjs");
  const stdio = ["ignore", "ignore", "pipe", "ipc"];
  const child = spawn(process.execPath, [script, program], {
    cwd: "/",
    env: {},
    stdio,
    serialization: "advanced",
    ...user,
  });
  // Only a crash writes there.
  child.stderr.setEncoding("utf8").on("data", (text) => {
    child.crash += text;
  });
  return Object.assign(child, { program, user, crash: "" });
}
