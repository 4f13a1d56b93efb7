import type { Launcher } from "./launcher.ts";

export const hermes: Launcher = {
  title: "Hermes",
  program: "hermes",
  lacks: {},
  launch: () => Promise.reject(new Error("This launcher is not written yet.")),
};
