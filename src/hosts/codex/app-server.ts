// Codex over JSON-RPC. Unlike `exec`, it streams words and counts tokens as it goes, and names its model.
import { textAt, valueAt } from "../common/host.ts";
import type { Launcher, LaunchRequest } from "../launch/launcher.ts";
import { listAt } from "../launch/stream.ts";
import { fileWithRules } from "./files.ts";
import { codexTrouble } from "./items.ts";
import { CodexRpc } from "./rpc.ts";
import { CODEX, isReadOnly, promptWithInstructions, settingsOf, withoutUnapproved } from "./settings.ts";
import { CodexTurn } from "./turn.ts";

const SANDBOXES = { "read-only": "read-only", plan: "read-only", edit: "workspace-write", full: "danger-full-access" };

export const codexAppServer: Launcher = {
  ...CODEX,
  title: "Codex app-server",

  async launch(asked, context) {
    const request = withoutUnapproved(asked);
    if ("code" in request) return context.emit({ type: "error", ...request });
    const rules = isReadOnly(request.level) && fileWithRules(request);
    if (rules) {
      const message =
        `Codex's app-server cannot ignore ${rules}, which may let commands out of the read-only sandbox. ` +
        'Remove "protocol" from the settings of this agent, or use --permissions edit.';
      return context.emit({ type: "error", code: "BAD_OPTION", message });
    }
    const settings = await settingsOf(request);
    const turn = new CodexTurn(context.emit, () => rpc.agent.dismiss());
    const rpc = new CodexRpc(context, ["app-server", ...request.args], (name, news) => turn.read(name, news));
    const talk = async () => {
      await rpc.greet();
      const thread = await rpc.call(...threadRequest(request, settings, await usersSettings(request, rpc)));
      const threadId = textAt(thread, "thread", "id");
      turn.threadId = threadId;
      context.emit({ type: "session", sessionId: threadId, model: textAt(thread, "model") });
      await rpc.call("turn/start", { threadId, input: inputOf(request), effort: request.effort });
    };
    // If the process ends first, the calls stay unanswered and its last output explains the failure.
    talk().catch((error: Error) => {
      context.emit({ type: "error", ...codexTrouble(error) });
      rpc.agent.dismiss();
    });
    await rpc.agent.ended;
  },
};

/** A list or a text that we give takes the place of the user's, so theirs is asked for first. */
async function usersSettings({ dataFolder, systemPrompt, cwd }: LaunchRequest, rpc: CodexRpc): Promise<unknown> {
  return dataFolder || systemPrompt ? valueAt(await rpc.call("config/read", { cwd }), "config") : undefined;
}

function threadRequest(request: LaunchRequest, settings: object, users: unknown): [method: string, params: object] {
  const { level, session, dataFolder, systemPrompt } = request;
  const roots = [...listAt(users, "sandbox_workspace_write", "writable_roots"), dataFolder];
  const config = {
    ...settings,
    ...(level === "edit" && dataFolder && { "sandbox_workspace_write.writable_roots": roots }),
  };
  const common = { model: request.model, approvalPolicy: "never", sandbox: SANDBOXES[level], config };
  const ephemeral = request.isEphemeral;
  const developerInstructions =
    systemPrompt && [textAt(users, "developer_instructions") ?? [], systemPrompt].flat().join("\n\n");
  // If it were told the folder of a new thread, it would mark that as trusted in the user's settings.
  if (!session) return ["thread/start", { ...common, ephemeral, developerInstructions }];
  const earlier = { ...common, threadId: session.id, cwd: request.cwd, excludeTurns: true };
  return session.isFork ? ["thread/fork", { ...earlier, ephemeral }] : ["thread/resume", earlier];
}

function inputOf(request: LaunchRequest): object[] {
  const pictures = request.images.map(({ mediaType, data }) => ({
    type: "image",
    url: `data:${mediaType};base64,${data.toString("base64")}`,
  }));
  // A thread keeps the instructions with which it began.
  return [...pictures, { type: "text", text: request.session ? promptWithInstructions(request) : request.prompt }];
}
