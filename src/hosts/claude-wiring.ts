import type { Wiring } from "./wiring.ts";

export const claudeWiring: Wiring = {
  title: "Claude Code",
  programs: ["claude"],
  testedWith: "2.1.358",
  moments: ["start", "prompt", "before-tool", "tool", "stop", "wake", "end"],
  edits: () => [],
};
