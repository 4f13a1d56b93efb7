import { type ClientContext, type NewSessionRequest, PROTOCOL_VERSION } from "@agentclientprotocol/sdk/unstable";
import { firstFew, quoted } from "../../base/text.ts";
import type { Level } from "../../board/model/task.ts";
import { textAt, valueAt } from "../common/host.ts";
import type { LaunchRequest } from "../launch/launcher.ts";
import { listAt } from "../launch/stream.ts";
import { Refusal } from "./refusal.ts";

/**
 * The user's settings, or a continued session, may start an agent in a mode that asks nothing. Modes have no standard
 * names, so it gets the first of these that it offers.
 */
const MODES: Record<Level, string[]> = {
  "read-only": ["read-only", "default"],
  plan: ["read-only", "default"],
  edit: ["default", "workspace-write", "read-only"],
  full: ["danger-full-access"],
};

/** Opens the session that the request asks for, with its model, effort and mode. */
export async function openSession(
  agent: ClientContext,
  hello: unknown,
  request: LaunchRequest,
): Promise<{ sessionId: string; model?: string }> {
  const { model, effort, level, session } = request;
  const opened = await agent.request(methodFor(request, hello), { ...paramsOf(request), sessionId: session?.id });
  const sessionId = textAt(opened, "sessionId") ?? (session?.isFork ? undefined : session?.id);
  if (!sessionId) throw new Refusal("AGENT_FAILED", "The agent opened a session, and gave no id for it.");

  let options = listAt(opened, "configOptions");
  const optionFor = (category: string) => options.find((option) => textAt(option, "category") === category);
  const set = async (option: unknown, value: string) => {
    if (textAt(option, "currentValue") === value) return;
    const params = { sessionId, configId: textAt(option, "id"), value };
    // Another model may have other options.
    const changed = listAt(await agent.request("session/set_config_option", params), "configOptions");
    if (changed.length > 0) options = changed;
  };
  const choose = (what: string, category: string, value: string) => {
    const option = optionFor(category);
    if (!option) throw new Refusal("BAD_OPTION", `This agent offers no choice of ${what} over ACP. Leave it out.`);
    const choices = choicesOf(option);
    if (choices.includes(value)) return set(option, value);
    const offered = firstFew(choices, 10, (choice) => quoted(choice, 80));
    throw new Refusal("BAD_OPTION", `This agent has no ${what} ${quoted(value)}. It offers ${offered}.`);
  };

  // The protocol has dropped this way of choosing, which is the only one that Gemini CLI has.
  if (model && !optionFor("model") && valueAt(opened, "models")) {
    await agent.request("session/set_model", { sessionId, modelId: model });
  } else if (model) await choose("model", "model", model);
  if (effort) await choose("effort", "thought_level", effort);

  for (const option of ["mode", "tool_approval"].map(optionFor)) {
    const mode = MODES[level].find((name) => choicesOf(option).includes(name));
    if (mode) await set(option, mode);
  }
  const modes = optionFor("mode") ? [] : listAt(opened, "modes", "availableModes").map((mode) => textAt(mode, "id"));
  const modeId = MODES[level].find((name) => modes.includes(name));
  if (modeId && modeId !== textAt(opened, "modes", "currentModeId")) {
    await agent.request("session/set_mode", { sessionId, modeId });
  }
  const current = textAt(optionFor("model"), "currentValue") ?? textAt(opened, "models", "currentModelId");
  return { sessionId, model: model ?? current };
}

function methodFor({ session, images, systemPrompt }: LaunchRequest, hello: unknown): string {
  const offers = (...path: string[]) => Boolean(valueAt(hello, "agentCapabilities", ...path));
  const lacking = (what: string, way: string) => new Refusal("BAD_OPTION", `This agent ${what} over ACP. ${way}.`);
  if (valueAt(hello, "protocolVersion") !== PROTOCOL_VERSION) {
    throw new Refusal("AGENT_FAILED", `This agent does not speak version ${PROTOCOL_VERSION} of ACP.`);
  }
  if (images.length > 0 && !offers("promptCapabilities", "image")) throw lacking("takes no images", "Attach only text");
  if (systemPrompt && !offers("sessionCapabilities", "systemPrompt")) {
    throw lacking("takes no system prompt", "Put the text into the prompt");
  }
  if (!session) return "session/new";
  if (session.isFork) {
    if (offers("sessionCapabilities", "fork")) return "session/fork";
    throw lacking("cannot fork a session", "Leave out --fork");
  }
  // Loading sends the whole history first.
  if (offers("sessionCapabilities", "resume")) return "session/resume";
  if (offers("loadSession")) return "session/load";
  throw lacking("cannot continue a session", "Start a new one");
}

function paramsOf({ cwd, servers, systemPrompt }: LaunchRequest): NewSessionRequest {
  return {
    cwd,
    mcpServers: Object.entries(servers).map(([name, { command, args = [], env = {} }]) => ({
      name,
      command,
      args,
      env: Object.entries(env).map(([name, value]) => ({ name, value })),
    })),
    systemPrompt: systemPrompt ? { mode: "append", content: [{ type: "text", text: systemPrompt }] } : undefined,
  };
}

/** They may come in groups. */
function choicesOf(option: unknown): string[] {
  return listAt(option, "options").flatMap((choice) => textAt(choice, "value") ?? choicesOf(choice));
}
