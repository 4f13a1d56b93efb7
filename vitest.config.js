import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

const LONGEST = /\/(install|package|kilo|every-host|busy-hosts|chaos|soak|new-verb|doctor\/hosts)\.test\.js$/;

/** Otherwise a run ends with one long file, and the other cores idle. */
class LongestFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).sort((a, b) => LONGEST.test(b.moduleId) - LONGEST.test(a.moduleId));
  }
}

// The limits only end a test that hangs. Speed is measured by `npm run bench`.
export default defineConfig({
  test: {
    // Most tests wait for other processes, and the default would leave a machine of two cores one worker.
    maxWorkers: Math.max(4, availableParallelism() - 1),
    sequence: { sequencer: LongestFirst },
    projects: [
      {
        test: {
          name: "main",
          include: ["test/**/*.test.js"],
          exclude: ["test/real/**", "test/platforms/**"],
          // Code that runs in the test's own process must not find the real one.
          env: { HOME: join(tmpdir(), "agentbridge-no-home") },
          // Some start hundreds of processes, and some builds of Node take three times as long to start as others.
          testTimeout: 600_000,
          hookTimeout: 300_000,
          // A test keeps its state in its scratch folder, and a new process for each file would add a tenth.
          isolate: false,
        },
      },
      // These load modules under a pretended system, so each needs a process of its own.
      { test: { name: "platforms", include: ["test/platforms/*.test.js"], testTimeout: 180_000 } },
      {
        test: {
          name: "real",
          include: ["test/real/**/*.test.js"],
          // Several tests build and install the package, at the same time.
          testTimeout: 900_000,
          hookTimeout: 300_000,
          isolate: false,
          globalSetup: ["test/real/readable-checkout.js", "test/real/pack.js"],
          setupFiles: "test/real/skip-repeats.js",
        },
      },
    ],
  },
});
