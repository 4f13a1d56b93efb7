import { join } from "node:path";
import { quote } from "shell-quote";
import { commandGroup, type Events, instructionsText, momentsOf, settingsFile, skill } from "../common/entries.ts";
import type { Edit, SetupInput, Wiring } from "../common/wiring.ts";

const EVENTS: Events = {
  UserPromptSubmit: "prompt",
  PreToolUse: "before-tool",
  PostToolUse: "tool",
  PostToolUseFailure: "tool",
  Stop: "stop",
  StopFailure: "stop",
  SessionEnd: "end",
};

/** They are no moments of a turn, and the gate lets a `start` through. */
const OTHER_EVENTS: Events = { PostCompact: "start", Notification: "start" };

/** The longest that a timer can wait. Qwen Code takes a timeout from 1000 up for milliseconds. */
export const NO_TIMEOUT_MS = 2 ** 31 - 1;

export const qwenWiring: Wiring = {
  title: "Qwen Code",
  testedWith: "0.24.4",
  moments: momentsOf(EVENTS),
  edits(input) {
    const { project, env, home, allow } = input;
    const folder = project ? join(project, ".qwen") : env.QWEN_HOME || join(home, ".qwen");
    const settings = settingsFile(join(folder, "settings.json"));
    const rules = [
      // Under the name `Bash`, a headless session would not be offered its shell for these.
      ...allow.commands.map((command) => `run_shell_command(${command} *)`),
      ...allow.tools.map((tool) => `mcp__agentbridge__${tool}`),
    ];
    return [
      ...settings.hooks(["hooks"], { ...EVENTS, ...OTHER_EVENTS }, (moment) => commandGroup(input, moment)),
      // It has no message socket on Windows.
      ...(input.platform === "win32" ? [] : listener(input, folder)),
      // Otherwise the model has to search for the tools first.
      settings.value("mcp", ["mcpServers", "agentbridge"], { ...input.server, alwaysLoadTools: true }),
      ...settings.items("allow", ["permissions", "allow"], rules),
      {
        purpose: "instructions",
        kind: "file",
        file: join(folder, "rules", "agentbridge.md"),
        text: instructionsText(input),
      },
      skill(input, folder),
    ];
  },
  afterwards: "Restart the sessions that are open.",
  probe: ["--safe-mode", "--chat-recording=false"],
};

/** A hook that stays with a window, since only a process that the window has started may write to it unasked. */
function listener(input: SetupInput, folder: string): Edit[] {
  const own = (name: string) => join(folder, "agentbridge", name);
  const file = (name: string, text: string): Edit => ({ purpose: "hooks", kind: "file", file: own(name), text });
  const hooks = (["start", "wake"] as const).map((moment) => {
    const { command, args } = input.hook(moment);
    return [moment, [command, ...args]];
  });
  const stub = `import { listen } from "./qwen.mjs";\n\nawait listen(${JSON.stringify(Object.fromEntries(hooks))});\n`;
  const hook = { type: "command", command: quote(["node", own("listen.mjs")]), async: true, timeout: NO_TIMEOUT_MS };
  return [
    file("listen.mjs", stub),
    ...["qwen.mjs", "session.mjs"].map((name) => file(name, input.template(`hooks/plugins/${name}`))),
    settingsFile(join(folder, "settings.json")).item("hooks", ["hooks", "SessionStart"], {
      matcher: "startup|resume|clear",
      hooks: [hook],
    }),
  ];
}
