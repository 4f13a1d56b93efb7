import type { Launcher } from "./launcher.ts";

export const codexAppServer: Launcher = {
  title: "Codex app-server",
  program: "codex",
  lacks: {},
  launch: () => Promise.reject(new Error("This launcher is not written yet.")),
};
