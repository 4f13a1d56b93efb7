// A change that an agent has really handed in from its worktree, for the benchmark and the pictures.
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { processesIn } from "./processes.js";
import { CHECKOUT, until } from "./scratch.js";

/**
 * Commits `files` in the project, and has `agent` do the first of `rounds`, each `{ files, result }`. It does the next
 * whenever the task comes back. Resolves to the task's id and to a function that waits for a round's review.
 */
export async function stageChange(box, { agent, subject, files, rounds, check }) {
  for (const name of ["git", "sh", "bwrap"]) {
    const program = which.sync(name, { nothrow: true });
    if (program) symlinkSync(program, join(box.bin, name));
  }
  for (const [path, text] of Object.entries(files)) box.write(join(box.project, path), text);
  const person = ["-c", "user.name=Person", "-c", "user.email=person@example.com"];
  for (const line of ["init -q", "add -A", "commit -qm Start"])
    execFileSync("git", [...person, ...line.split(" ")], { cwd: box.project, env: box.env });
  const args = [
    join(CHECKOUT, "test", "support", "staged-agent.cjs"),
    box.write("rounds.json", JSON.stringify(rounds)),
  ];
  box.configure({
    agents: { [agent]: { command: "node", args, permissions: ["edit"] } },
    projects: { [box.project]: { check } },
  });

  const { id } = await box.json(["send", "--to", agent, "--subject", subject, "--reviewer", "human"]);
  const handedIn = async (round) => {
    const isThere = (task) => task.status === "review_requested" && task.round === round;
    await until(async () => isThere(await box.json(["show", id])), { timeout: 120_000, what: `round ${round}` });
    await until(() => processesIn(box.root).length === 0);
  };
  await handedIn(1);
  return { id, handedIn };
}
