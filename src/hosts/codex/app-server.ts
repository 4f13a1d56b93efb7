// Codex over JSON-RPC. Unlike `exec`, it asks for permissions, takes messages in mid-turn, and counts tokens as it goes.
import { setTimeout as delay } from "node:timers/promises";
import { textAt, valueAt } from "../common/host.ts";
import type { LaunchContext, Launcher, LaunchRequest } from "../launch/launcher.ts";
import { Receipts } from "../launch/receipts.ts";
import { Approvals } from "./approvals.ts";
import { codexExec } from "./exec.ts";
import { fileWithRules } from "./files.ts";
import { codexTrouble } from "./items.ts";
import { baseProfile, hasProxy, PROFILE, PROXY_ARGS, profileSettings } from "./profile.ts";
import { CodexRpc } from "./rpc.ts";
import { CODEX, isReadOnly, promptWithInstructions, settingsOf, withoutUnapproved } from "./settings.ts";
import { CodexTurn } from "./turn.ts";

/** The options with a value that it shares with `exec`. */
const SHARED_OPTION = /^(-c|--config|--enable|--disable)(=|$)/;
/** `exec` takes this variable for a login, and the server does not. */
const API_KEY = "CODEX_API_KEY";

/** A server that does not reply must not hold up a run that has ended. */
const HAND_BACK_MS = 2000;

export const codexAppServer: Launcher = {
  ...CODEX,
  title: "Codex",

  instead(run) {
    const isShared = (arg: string, index: number) =>
      SHARED_OPTION.test(arg) || SHARED_OPTION.exec(run.args[index - 1] ?? "")?.[2] === "";
    return run.args.every(isShared) && !(isReadOnly(run.level) && fileWithRules(run)) ? undefined : codexExec;
  },

  async launch(asked, context) {
    const request = withoutUnapproved(asked);
    if ("code" in request) return context.emit({ type: "error", ...request });
    const rules = isReadOnly(request.level) && fileWithRules(request);
    if (rules) {
      const message =
        `Codex's app-server cannot ignore ${rules}, which may let commands out of the read-only sandbox. ` +
        'Give this agent "protocol": "exec" or none, or use --permissions edit.';
      return context.emit({ type: "error", code: "BAD_OPTION", message });
    }
    await converse(request, await settingsOf(request), context);
  },
};

async function converse(request: LaunchRequest, settings: object, context: LaunchContext): Promise<void> {
  const receipts = new Receipts();
  let isOver = false;
  const end = () => {
    isOver = true;
    receipts.giveUp();
    rpc.agent.dismiss();
  };
  const steer = (threadId: unknown, expectedTurnId: unknown, text: string, clientUserMessageId?: string) =>
    rpc.call("turn/steer", { threadId, expectedTurnId, clientUserMessageId, input: [{ type: "text", text }] });
  const approvals = new Approvals(request, context, (params, message) =>
    // The refusal stands without its words.
    steer(textAt(params, "threadId"), textAt(params, "turnId"), message).catch(() => {}),
  );
  const endTurn = () => {
    isOver = true;
    receipts.giveUp();
    void handBack(request, turn.threadId, rpc).then(end);
  };
  const turn: CodexTurn = new CodexTurn(context.emit, endTurn, approvals.asked);
  const rpc: CodexRpc = new CodexRpc(context, argsOf(request), {
    onNotification(method, params) {
      approvals.read(method, params);
      // It accepts a message at once, but gives it to the model only with its next request.
      if (method === "item/completed") receipts.settle(textAt(params, "item", "clientId"), true);
      turn.read(method, params);
    },
    onRequest: (method, params) => approvals.answer(method, params),
  });
  const talk = async () => {
    const thread = await openThread(request, settings, rpc);
    const threadId = textAt(thread, "thread", "id");
    turn.threadId = threadId;
    context.emit({ type: "session", sessionId: threadId, model: textAt(thread, "model") });
    const started = await rpc.call("turn/start", { threadId, input: inputOf(request), effort: request.effort });
    const send = (text: string, id: string) =>
      void steer(threadId, textAt(started, "turn", "id"), text, id).catch(() => receipts.settle(id, false));
    context.listen(async (text) => !isOver && receipts.expect((id) => send(text, id)));
  };
  // If the process ends first, the calls stay unanswered and its last output explains the failure.
  talk().catch((error: Error) => {
    context.emit({ type: "error", ...codexTrouble(error) });
    end();
  });
  await rpc.agent.ended.finally(end);
}

/** A thread remembers the name of its profile, and `codex resume` refuses one that it does not have. */
async function handBack(request: LaunchRequest, threadId: string | undefined, rpc: CodexRpc): Promise<void> {
  if (request.level === "full" || request.isEphemeral) return;
  // The run has its result either way.
  const updated = rpc.call("thread/settings/update", { threadId, permissions: baseProfile(request) }).catch(() => {});
  await Promise.race([updated, delay(HAND_BACK_MS, undefined, { ref: false })]);
}

function argsOf({ level, env, args }: LaunchRequest): string[] {
  // The key must not take the place of the user's stored login.
  const login = env[API_KEY] ? ["-c", 'cli_auth_credentials_store="ephemeral"'] : [];
  return ["app-server", ...(level === "edit" ? PROXY_ARGS : []), ...args, ...login];
}

async function openThread(request: LaunchRequest, settings: object, rpc: CodexRpc): Promise<unknown> {
  const { level, cwd, systemPrompt, env } = request;
  await rpc.greet();
  if (env[API_KEY]) await rpc.call("account/login/start", { type: "apiKey", apiKey: env[API_KEY] });
  const [loaded, features] = await Promise.all([
    // A list or a text that we give takes the place of the user's, so theirs is asked for first.
    (level === "edit" || systemPrompt) && rpc.call("config/read", { cwd }),
    level === "edit" && PROXY_ARGS.length > 0 && rpc.call("experimentalFeature/list", {}),
  ]);
  const users = valueAt(loaded, "config");
  const rights =
    level === "full"
      ? { sandbox: "danger-full-access", config: settings }
      : { permissions: PROFILE, config: { ...settings, ...profileSettings(request, users, hasProxy(features)) } };
  const thread = await rpc.call(...threadRequest(request, rights, users));
  // A release that knows no profiles would go by the user's own sandbox mode.
  if (level !== "full" && textAt(thread, "activePermissionProfile", "id") !== PROFILE)
    throw new Error('Codex has not taken the run\'s permissions. Upgrade it, or give this agent "protocol": "exec".');
  return thread;
}

function threadRequest(request: LaunchRequest, rights: object, users: unknown): [method: string, params: object] {
  const { level, model, session, systemPrompt } = request;
  // The user's settings may have a model review the requests.
  const approvals =
    level === "edit" ? { approvalPolicy: "on-request", approvalsReviewer: "user" } : { approvalPolicy: "never" };
  const common = { model, ...approvals, ...rights };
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
