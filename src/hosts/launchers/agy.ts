import type { Launcher } from "./launcher.ts";

export const agy: Launcher = {
  title: "agy",
  program: "agy",
  lacks: {},
  launch: () => Promise.reject(new Error("This launcher is not written yet.")),
};
