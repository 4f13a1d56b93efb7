import type { Launcher } from "./launcher.ts";

export const devin: Launcher = {
  title: "Devin",
  program: "devin",
  lacks: {},
  launch: () => Promise.reject(new Error("This launcher is not written yet.")),
};
