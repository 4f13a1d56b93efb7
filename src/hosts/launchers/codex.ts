import type { Launcher } from "./launcher.ts";

export const codex: Launcher = {
  title: "Codex",
  program: "codex",
  lacks: {},
  launch: () => Promise.reject(new Error("This launcher is not written yet.")),
};
