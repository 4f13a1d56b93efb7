import type { Launcher } from "./launcher.ts";

export const gemini: Launcher = {
  title: "Gemini CLI",
  program: "gemini",
  lacks: {},
  launch: () => Promise.reject(new Error("This launcher is not written yet.")),
};
