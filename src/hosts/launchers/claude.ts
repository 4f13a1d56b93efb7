import type { Launcher } from "./launcher.ts";

export const claude: Launcher = {
  title: "Claude Code",
  program: "claude",
  lacks: {},
  launch: () => Promise.reject(new Error("This launcher is not written yet.")),
};
