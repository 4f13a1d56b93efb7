// An open window in each project is sent a task. Its next hook meets a fault, and the one after that does not.
import { setTimeout as delay } from "node:timers/promises";
import { WRITE_STEPS } from "../test/support/faults.js";
import { hasFlippedWord, startIn } from "./faces.js";
import { isSuccess } from "./ledger.js";
import { PROJECTS } from "./machine.js";

const EVENTS = ["PostToolUse", "UserPromptSubmit", "Stop"];

/** Each gives the faults of the hook's process, its further variables, and what is done to it from outside. */
const HARMS = {
  "hook killed at any moment": ({ below }) => ({
    meddle: (child) => delay(below(150)).then(() => child.kill("SIGKILL")),
  }),
  "hook killed at a step of its write": ({ pick }) => ({
    faults: [{ ...pick(Object.values(WRITE_STEPS)), signal: "SIGKILL" }],
  }),
  "hook killed before it prints": () => ({ env: { KILL_AT_PRINT: "before" } }),
  "hook killed after it has printed": () => ({ env: { KILL_AT_PRINT: "after" } }),
  "hook whose pipe is closed": () => ({ meddle: (child) => child.stdout.destroy() }),
};

export const HOOKS = Object.fromEntries(
  Object.entries(HARMS).map(([name, harm]) => [name, (soak) => tell(harm(soak.random), soak)]),
);

export async function openWindows(soak) {
  for (const project of PROJECTS) await hook(soak, project, "SessionStart");
}

async function tell(harm, soak) {
  const { ledger, random, poster, windows } = soak;
  const project = random.pick(PROJECTS);
  const window = windows[project];
  const sent = await poster.send({ ...ledger.text(random), to: window.name, project }, true);
  if (!isSuccess(sent)) return;
  await hook(soak, project, random.pick(EVENTS), harm);
  // At a prompt, since the other hooks hold their news back for a minute after a full disk.
  await hook(soak, project, "UserPromptSubmit", undefined, sent.task);
  await window.insist(() => window.call({ verb: "claim", task: sent.task, project }));
  await window.insist(() => window.write("done", { task: sent.task, project }));
}

/** `owed` is a task that this hook or an earlier one must have printed. */
function hook({ box, ledger, windows }, project, event, { faults = [], env, meddle } = {}, owed = undefined) {
  const as = windows[project].name;
  return ledger.record({ as, face: "hook", verb: "hook", owed }, async () => {
    const input = JSON.stringify({ session_id: `session-${project}`, hook_event_name: event });
    const child = startIn(box, project, ["hook", "claude", "--as", as], { faults, env, input });
    await meddle?.(child);
    const { code, signal, stdout, stderr } = await child.ended;
    const text = stdout && (JSON.parse(stdout).hookSpecificOutput.additionalContext ?? "");
    return {
      printed: [...text.matchAll(/^Task (\d+) /gm)].map(([, id]) => id),
      hasCountedMore: /^\d+ more/m.test(text),
      hasFlippedWord: hasFlippedWord(text),
      ...(signal === "SIGKILL" ? { isUnanswered: true } : code !== 0 && { error: "CRASHED", message: stderr }),
    };
  });
}
