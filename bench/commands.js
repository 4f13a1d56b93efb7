import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const PEAK_MEMORY = fileURLToPath(new URL("peak-memory.cjs", import.meta.url));

/** One round leaves as many tasks open as there were. Returns what `measure` made of each command. */
function round(box, measure) {
  const results = {};
  const run = (label, args, input) => {
    const { stdout, value } = measure(box, [box.program, ...args], input);
    results[label] = value;
    return stdout;
  };
  results.node = measure(box, ["-e", "0"]).value;
  run("status --oneliner", ["status", "--oneliner", "--as", "codex"]);
  run("inbox", ["inbox", "--as", "gemini"]);
  const sent = run("send --no-wake", ["send", "--as", "claude", "--to", "codex", "--subject", "Measure", "--no-wake"]);
  const [, id] = /task (\d+)/.exec(sent);
  const call = { session_id: "bench", cwd: box.project, hook_event_name: "PostToolUse" };
  if (!run("hook with news", ["hook", "codex"], JSON.stringify(call))) throw new Error("The hook had no news.");
  run("claim", ["claim", id, "--as", "codex"]);
  run("done", ["done", id, "--as", "codex", "--result", "Measured."]);
  // With an even number of commits in a round, the rewrite of board.json would always fall to the same command.
  execute(box, [box.program, "reserve", "src/part0", "--as", "gemini", "--minutes", "600"]);
  return results;
}

export function execute(box, args, input) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: box.project,
    env: box.env,
    input,
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`${args.join(" ")}: ${stderr}`);
  return { stdout, stderr, value: performance.now() - start };
}

/** Each board's samples by command. The boards take turns, so that a busy moment costs them all alike. */
function sample(boxes, rounds, measure) {
  const samples = boxes.map(() => ({}));
  for (let index = 0; index < rounds; index++) {
    for (const [board, box] of boxes.entries()) {
      for (const [label, value] of Object.entries(round(box, measure))) {
        samples[board][label] = [...(samples[board][label] ?? []), value];
      }
    }
  }
  return samples;
}

export function sampleMilliseconds(boxes, rounds) {
  sample(boxes, 2, execute);
  return sample(boxes, rounds, execute);
}

/** As `execute`, with the most memory that the process held. */
export function executeWatched(box, args, input) {
  const result = execute(box, ["--require", PEAK_MEMORY, ...args], input);
  return { ...result, megabytes: (Number(/peak (\d+)/.exec(result.stderr)[1]) * 1024) / 1e6 };
}

/** Enough rounds to include a command that rewrites board.json. */
export function sampleMegabytes(boxes) {
  return sample(boxes, 26, (box, args, input) => {
    const { stdout, megabytes } = executeWatched(box, args, input);
    return { stdout, value: megabytes };
  });
}
