// One run of Copilot CLI, from the start of its server to the end of its turn.
import { messageOf } from "../../base/errors.ts";
import { textAt, valueAt } from "../common/host.ts";
import { isBefore } from "../common/releases.ts";
import { withChecksNamed } from "../launch/checks.ts";
import { HeldMessages } from "../launch/held-messages.ts";
import type { LaunchContext, LaunchRequest } from "../launch/launcher.ts";
import { listAt } from "../launch/stream.ts";
import { Approvals } from "./approvals.ts";
import { CopilotRpc } from "./rpc.ts";
import { sessionSettings } from "./settings.ts";
import { CopilotTurn, copilotTrouble } from "./turn.ts";

/** A level is kept by hooks and requests as this version of its protocol has them. */
const PROTOCOL_VERSION = 3;
/** It ignores an option that it does not know, so an older one might load what a run must not. */
const OLDEST = "1.0.102";

export async function converse(request: LaunchRequest, context: LaunchContext): Promise<void> {
  const approvals = new Approvals(request, context);
  const messages = new HeldMessages();
  /** The messages that a hook has handed over, and that go out with the model's next request. */
  const handedOver: ((isTaken: boolean) => void)[] = [];
  let sessionId: string | undefined;
  let closing: Promise<unknown> | undefined;

  // Closing writes the session out. The run has its result either way.
  const close = () => {
    closing ??= sessionId
      ? rpc.call(request.isEphemeral ? "session.delete" : "sessions.close", { sessionId }).catch(() => {})
      : undefined;
    return closing;
  };
  const end = async () => {
    await close();
    rpc.agent.dismiss();
  };
  const turn = new CopilotTurn(context.emit, end);

  const answer = async (asked: unknown, session: string | undefined) => {
    const result = await approvals.answer(valueAt(asked, "permissionRequest"));
    const params = { sessionId: session, requestId: textAt(asked, "requestId"), result };
    await rpc.call("session.permissions.handlePendingPermissionRequest", params);
  };
  const fail = (error: unknown) => {
    if (!closing) context.emit({ type: "error", ...copilotTrouble(messageOf(error)) });
    return end();
  };
  const rpc: CopilotRpc = new CopilotRpc(context, request, {
    beforeStop: close,
    onEvent(event, session) {
      const [type, data] = [textAt(event, "type"), valueAt(event, "data")];
      if (type === "permission.requested" && !valueAt(data, "resolvedByHook")) answer(data, session).catch(fail);
      if (session !== sessionId) return;
      if (type === "assistant.turn_start" && !textAt(event, "agentId"))
        for (const settle of handedOver.splice(0)) settle(true);
      turn.read(event);
    },
    onHook(type, input) {
      if (type === "preToolUse") return approvals.beforeTool(input);
      // A message sent into the turn would move the running command to the background, and tell the model to wait.
      const batch = type?.startsWith("postToolUse") && textAt(input, "sessionId") === sessionId && messages.take();
      if (!batch) return undefined;
      handedOver.push(batch.settle);
      return { additionalContext: batch.text };
    },
  });

  const talk = async () => {
    const opened = await openSession(withChecksNamed(request), rpc);
    sessionId = textAt(opened, "sessionId");
    context.emit({ type: "session", sessionId, model: textAt(opened, "modelState", "modelId") });
    context.listen((text) => messages.add(text));
    const attachments = request.images.map(({ name, mediaType, data }) => ({
      type: "blob",
      displayName: name,
      mimeType: mediaType,
      data: data.toString("base64"),
    }));
    // A continued session may have been left in another mode.
    await rpc.call("session.send", { sessionId, prompt: request.prompt, attachments, agentMode: "interactive" });
  };
  // If the process ends first, the calls stay unanswered and its last output explains the failure.
  talk().catch(fail);
  await rpc.agent.ended.finally(() => messages.close());
}

async function openSession(request: LaunchRequest, rpc: CopilotRpc): Promise<unknown> {
  const hello = await rpc.call("connect");
  if (isBefore(textAt(hello, "version"), OLDEST))
    throw new Error(`A run needs Copilot CLI ${OLDEST} or later. Run \`copilot update\`.`);
  if (Number(valueAt(hello, "protocolVersion")) !== PROTOCOL_VERSION)
    throw new Error(
      `This Copilot CLI does not speak version ${PROTOCOL_VERSION} of its protocol. Upgrade agentbridge.`,
    );
  const [settings, servers] = await Promise.all([
    rpc.call("user.settings.get"),
    rpc.call("mcp.discover", { workingDirectory: request.cwd }),
  ]);
  const wanted = sessionSettings(request, { settings, servers });
  const { session } = request;
  const opened = await (session ? resume(session, wanted, rpc) : rpc.call("session.create", wanted));
  const denied = listAt(settings, "settings", "deniedUrls", "value").map((argument) => ({ kind: "url", argument }));
  const rules = { approved: [], denied };
  if (denied.length > 0)
    await rpc.call("session.permissions.configure", { sessionId: textAt(opened, "sessionId"), rules });
  return opened;
}

async function resume(session: { id: string; isFork?: boolean }, wanted: object, rpc: CopilotRpc): Promise<unknown> {
  const source = { sessionId: session.id };
  const sessionId = textAt(session.isFork ? await rpc.call("sessions.fork", source) : source, "sessionId");
  return rpc.call("session.resume", { ...wanted, sessionId });
}
