import type { Launcher } from "./launcher.ts";

export const zcode: Launcher = {
  title: "ZCode",
  program: "zcode",
  lacks: {},
  launch: () => Promise.reject(new Error("This launcher is not written yet.")),
};
