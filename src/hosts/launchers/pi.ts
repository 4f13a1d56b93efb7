import type { Launcher } from "./launcher.ts";

export const pi: Launcher = {
  title: "pi",
  program: "pi",
  lacks: {},
  launch: () => Promise.reject(new Error("This launcher is not written yet.")),
};
