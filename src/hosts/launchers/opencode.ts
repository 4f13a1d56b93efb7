import type { Launcher } from "./launcher.ts";

export const opencode: Launcher = {
  title: "OpenCode",
  program: "opencode",
  lacks: {},
  launch: () => Promise.reject(new Error("This launcher is not written yet.")),
};

export const kilo: Launcher = {
  title: "Kilo",
  program: "kilo",
  lacks: {},
  launch: () => Promise.reject(new Error("This launcher is not written yet.")),
};
