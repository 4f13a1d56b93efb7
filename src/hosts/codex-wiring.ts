import type { Wiring } from "./wiring.ts";

export const codexWiring: Wiring = {
  title: "Codex",
  programs: ["codex"],
  testedWith: "0.177.3",
  moments: ["start", "prompt", "before-tool", "tool", "stop", "end"],
  edits: () => [],
};
