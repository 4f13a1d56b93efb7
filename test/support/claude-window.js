import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { inClaude } from "./fixtures.js";
import { until } from "./scratch.js";

/** Opens a Claude Code window. Its `rung` says whether its bell has been, and `wakes` runs the hook as the host would. */
export async function openWindow(box, id, options) {
  const { reply } = await box.hook("claude", "SessionStart", id, options);
  const rung = () => readFileSync(reply.hookSpecificOutput.watchPaths[0], "utf8");
  let answered = "";
  return {
    rung,
    env: inClaude(id),
    async wakes() {
      answered = await until(() => rung() !== answered && rung(), { what: `the bell of ${id}` });
      const { code, stderr } = await box.hook("claude", "FileChanged", id);
      expect(code).toBe(2);
      return stderr;
    },
  };
}
