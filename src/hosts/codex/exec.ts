// Codex as one command. It can neither ask for a permission nor take a message, but it can ignore the user's rules.
import { isSecretName } from "../../secrets/secret-name.ts";
import { textAt } from "../common/host.ts";
import type { LaunchContext, Launcher, LaunchRequest, McpServer } from "../launch/launcher.ts";
import { numberAt } from "../launch/stream.ts";
import { hasRecordedCall, sessionFile } from "./files.ts";
import { CodexCalls, codexTrouble, kindOf, openThreadIn, UNREPORTED_CALL } from "./items.ts";
import { recordedMeters, recordedTotal } from "./meters.ts";
import { CODEX, promptWithInstructions, settingArgs, settingsOf, withoutUnapproved } from "./settings.ts";

export const codexExec: Launcher = {
  ...CODEX,
  title: "Codex exec",
  lacks: {
    ...CODEX.lacks,
    "max-tokens":
      "This run needs `codex exec`, because of the agent's \"protocol\", its arguments, or Codex's rules in a run that only reads. " +
      "That counts tokens only at the end. Use --max-time.",
  },

  async launch(asked, context) {
    const request = withoutUnapproved(asked);
    if ("code" in request) return context.emit({ type: "error", ...request });
    const { model, session } = request;
    const { servers, env } = withoutSecrets(request);
    const { model_reasoning_effort, web_search, ...settings } = await settingsOf(request, servers);
    const args = [
      ...["exec", "--json", "--skip-git-repo-check", "-c", "approval_policy=never"],
      ...levelArgs(request),
      ...(model ? ["-m", model] : []),
      ...settingArgs(settings),
      ...(request.isEphemeral ? ["--ephemeral"] : []),
      ...request.args,
      // Of two values the later counts, and an option comes before the agent's own arguments.
      ...settingArgs({ model_reasoning_effort, web_search }),
      // The flags above must come before `resume`, or they are reset.
      ...(session ? [session.isFork ? "fork" : "resume", session.id] : []),
      // With a space, the flag would take the dash for one more picture.
      ...request.images.map(({ data }, index) => `--image=${context.file(`image-${index}`, data)}`),
      "-",
    ];
    // It takes a system prompt only on the command line, and only for a new session.
    const stdin = promptWithInstructions(request);
    const { read, measure } = reader(request, context);
    const { code, tail } = await context.start({ args, env, stdin, onMessage: read }).ended;
    const refusal = session && code !== 0 && openThreadIn(tail);
    if (refusal) context.emit({ type: "error", ...refusal });
    measure();
  },
};

function levelArgs({ level, dataFolder }: LaunchRequest): string[] {
  if (level === "full") return ["--dangerously-bypass-approvals-and-sandbox"];
  if (level === "edit") return ["-s", "workspace-write", ...(dataFolder ? ["--add-dir", dataFolder] : [])];
  // Only this flag is sure to override the user's own sandbox settings. The board is then reached through MCP alone.
  // A command that one of the user's rules allows would run outside the sandbox.
  return ["-s", "read-only", "--ignore-rules"];
}

/** Every user can read a command line, so servers get their keys through Codex's environment, where a name is free. */
function withoutSecrets(request: LaunchRequest) {
  const env: Record<string, string> = {};
  const servers: Record<string, McpServer & { env_vars?: string[] }> = { ...request.servers };
  const canForward = ([name, value]: [string, string]) =>
    isSecretName(name) && (env[name] ?? request.env[name] ?? value) === value;
  for (const [name, server] of Object.entries(request.servers)) {
    const variables = Object.entries(server.env ?? {});
    const secrets = Object.fromEntries(variables.filter(canForward));
    if (name === "agentbridge" || Object.keys(secrets).length === 0) continue;
    Object.assign(env, secrets);
    const rest = Object.fromEntries(variables.filter(([variable]) => !(variable in secrets)));
    servers[name] = { ...server, env: rest, env_vars: Object.keys(secrets) };
  }
  return { servers, env };
}

function reader(request: LaunchRequest, { emit }: LaunchContext) {
  const startedAt = new Date();
  // It counts for the whole session, whose earlier turns may have been taken in any other way.
  const before = request.session && recordedTotal(sessionFile(request, request.session.id));
  const calls = new CodexCalls();
  let sessionId: string | undefined;
  let lastWords: string | undefined;
  let file: string | undefined;

  function ownFile(): string | undefined {
    if (sessionId && !request.isEphemeral) file ??= sessionFile(request, sessionId);
    return file;
  }

  const measure = () => recordedMeters(ownFile(), startedAt).forEach(emit);

  function readItem(item: unknown, hasEnded: boolean): void {
    const events = calls.read(item, hasEnded);
    events.forEach(emit);
    if (hasEnded && events.length > 0) measure();
    const text = hasEnded && textAt(item, "text");
    if (text && kindOf(item) === "reasoning") emit({ type: "thinking", text });
    if (text && kindOf(item) === "agent_message") {
      emit({ type: "text", text: lastWords ? `\n\n${text}` : text });
      lastWords = text;
    }
  }

  function report(type: "retry" | "error", error: unknown): void {
    // Only at this level can a command be both stopped by the sandbox and have changed something.
    if (request.level === "edit" && !calls.hasAny && sessionId) {
      calls.hasAny = request.isEphemeral || hasRecordedCall(ownFile(), startedAt);
      if (calls.hasAny) emit(UNREPORTED_CALL);
    }
    emit({ type, ...codexTrouble(error) });
  }

  function read(line: Record<string, unknown>): void {
    if (line.type === "thread.started") {
      sessionId = textAt(line, "thread_id");
      emit({ type: "session", sessionId });
    } else if (line.type === "item.started" || line.type === "item.completed") {
      readItem(line.item, line.type === "item.completed");
    } else if (line.type === "turn.completed") {
      const own = (name: string) => {
        const [now, earlier = 0] = [numberAt(line, "usage", name), numberAt(before, name)];
        // A lower figure means that it has started to count again.
        return now !== undefined && now >= earlier ? now - earlier : now;
      };
      const usage = {
        inputTokens: own("input_tokens"),
        outputTokens: own("output_tokens"),
        cachedTokens: own("cached_input_tokens"),
      };
      emit({ type: "usage", usage });
      emit({ type: "answer", text: lastWords });
    } else if (line.type === "turn.failed") report("error", line.error);
    // Any other `error` event is a mere warning, or comes again as `turn.failed`.
    else if (line.type === "error" && textAt(line, "message")?.startsWith("Reconnecting")) report("retry", line);
  }

  return { read, measure };
}
