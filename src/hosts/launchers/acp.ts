import type { Launcher } from "./launcher.ts";

export const acp: Launcher = {
  title: "An ACP agent",
  lacks: {},
  launch: () => Promise.reject(new Error("This launcher is not written yet.")),
};
