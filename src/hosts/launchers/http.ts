import type { Launcher } from "./launcher.ts";

export const http: Launcher = {
  title: "An HTTP model",
  lacks: {},
  launch: () => Promise.reject(new Error("This launcher is not written yet.")),
};
