// Gemini CLI has no flag for a server or for added instructions, and ignores a settings file that root does not own.

import { join } from "node:path";
import type { Furnishing } from "../launch/hand-back.ts";
import type { LaunchRequest } from "../launch/launcher.ts";
import { settingsIn } from "../launch/settings-file.ts";
import { link, mirror, textIn, withVariable } from "../launch/stand-in.ts";
import { listAt } from "../launch/stream.ts";

const SESSIONS = ["tmp", "history"];

/** Makes `folder` a home that is like the user's, but for what the run asks for. */
export function furnish(folder: string, home: string, request: LaunchRequest, beforeTool?: object): Furnishing {
  const { servers, systemPrompt, isEphemeral, compactAtPercent } = request;
  const original = join(home, ".gemini");
  const settings = settingsIn(join(original, "settings.json"));
  const mcpServers = { ...(settings.mcpServers as object), ...withVariable(servers, { GEMINI_CLI_HOME: home }) };
  if (compactAtPercent)
    settings.model = { ...(settings.model as object), compressionThreshold: compactAtPercent / 100 };
  if (beforeTool)
    settings.hooks = {
      ...(settings.hooks as object),
      BeforeTool: [...listAt(settings.hooks, "BeforeTool"), beforeTool],
    };
  const files: Record<string, string> = { "settings.json": JSON.stringify({ ...settings, mcpServers }) };
  const addition = `\n\n${systemPrompt}\n`;
  // It reads a file of this name even if the settings name others.
  if (systemPrompt) files["GEMINI.md"] = textIn(join(original, "GEMINI.md")) + addition;
  const without = isEphemeral ? [...SESSIONS, "projects.json"] : [];
  mirror(original, join(folder, ".gemini"), {
    files,
    without,
    lasting: isEphemeral ? [] : SESSIONS,
  });
  for (const name of [".env", ".agents"]) link(join(home, name), join(folder, name));
  return {
    passing: without.map((name) => join(".gemini", name)),
    additions: systemPrompt ? { [join(".gemini", "GEMINI.md")]: addition } : {},
  };
}
