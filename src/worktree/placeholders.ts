// While a command runs, Claude Code's sandbox puts an empty, read-only file at each path that it protects and that does
// not exist. They are nobody's work, and a kill leaves them behind.
import { lstatSync, type Stats } from "node:fs";
import { sep } from "node:path";

/** From the folder that it was started in. */
export const PLACEHOLDERS = [
  ...[".bash_profile", ".bashrc", ".gitconfig", ".gitmodules", ".idea", ".mcp.json", ".profile", ".ripgreprc"],
  ...[".vscode", ".zprofile", ".zshrc"],
  ...[
    ...["agents", "commands", "hooks", "launch.json", "loop.md", "output-styles", "routines", "scheduled_tasks.json"],
    ...["settings.json", "settings.local.json", "skills", "workflows"],
  ].map((name) => `.claude/${name}`),
];

/** `path` has forward slashes. Its releases keep adding names under `.claude`. */
export function isPlaceholder(path: string, stats: Stats | undefined): boolean {
  if (!isBlank(stats)) return false;
  return /(^|\/)\.claude\/[^/]+$/.test(path) || PLACEHOLDERS.some((name) => `/${path}`.endsWith(`/${name}`));
}

export function hasPlaceholderAt(path: string): boolean {
  return isPlaceholder(path.replaceAll(sep, "/"), lstatSync(path, { throwIfNoEntry: false }));
}

export function isBlank(stats: Stats | undefined): boolean {
  return stats?.size === 0 && stats.isFile() && (stats.mode & 0o222) === 0;
}
