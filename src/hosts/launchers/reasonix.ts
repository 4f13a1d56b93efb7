import type { Launcher } from "./launcher.ts";

export const reasonix: Launcher = {
  title: "Reasonix",
  program: "reasonix",
  lacks: {},
  launch: () => Promise.reject(new Error("This launcher is not written yet.")),
};
