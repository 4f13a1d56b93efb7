import { Scratch } from "../test/support/scratch.js";
import { execute } from "./commands.js";

/** A chain of steps that each print the time: the time for each step, and the gaps from one's end to the next's start. */
export function workflowChain(length) {
  const box = new Scratch();
  try {
    // It prints when it runs, in milliseconds.
    const run = ["/bin/date", "+%s%3N"];
    const steps = Array.from({ length }, (_, index) => ({
      id: `s${index}`,
      after: index ? [`s${index - 1}`] : [],
      run,
    }));
    const file = box.write("chain.json", JSON.stringify({ name: "chain", steps }));
    const { stdout, value } = execute(box, [box.program, "workflow", "run", file, "--json"]);
    const times = JSON.parse(stdout).steps.map(({ result }) => Number(result));
    return { perStep: value / length, gaps: times.slice(1).map((time, index) => time - times[index]) };
  } finally {
    box.remove();
  }
}
