import type { Launcher } from "./launcher.ts";

export const grok: Launcher = {
  title: "Grok",
  program: "grok",
  lacks: {},
  launch: () => Promise.reject(new Error("This launcher is not written yet.")),
};
