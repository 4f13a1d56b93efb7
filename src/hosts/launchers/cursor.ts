import type { Launcher } from "./launcher.ts";

export const cursor: Launcher = {
  title: "Cursor",
  program: "cursor-agent",
  lacks: {},
  launch: () => Promise.reject(new Error("This launcher is not written yet.")),
};
