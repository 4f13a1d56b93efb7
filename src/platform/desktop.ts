import { release } from "node:os";
import { SYSTEM } from "./facts.ts";

/** Whose desktop shows notifications. WSL can reach that of Windows, and seldom has one of its own. */
export function desktop(): "macos" | "windows" | "wsl" | "freedesktop" {
  if (SYSTEM === "darwin") return "macos";
  if (SYSTEM === "win32") return "windows";
  return /microsoft/i.test(release()) ? "wsl" : "freedesktop";
}
