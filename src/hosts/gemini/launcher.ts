import { join } from "node:path";
import { isUuid } from "../common/host.ts";
import { withChecksNamed } from "../launch/checks.ts";
import type { LaunchContext, Launcher, LaunchRequest } from "../launch/launcher.ts";
import { homeOf, originalOf, textIn, withStandIn } from "../launch/stand-in.ts";
import { listAt } from "../launch/stream.ts";
import type { Consent } from "./consent.ts";
import { sessionFile } from "./files.ts";
import { policyOf } from "./policy.ts";
import { follow } from "./stream.ts";

/** Its plan mode needs the tool that leaves it, which would switch a headless run to yolo. */
const MODES = { "read-only": "default", plan: "default", edit: "auto_edit", full: "yolo" };

export const gemini: Launcher = {
  title: "Gemini CLI",
  program: "gemini",
  lacks: {
    effort: "Gemini CLI has no option for it. Set a thinking level under modelConfigs in its settings.json.",
    images: "Gemini CLI takes only images in the working folder. Name one in the prompt, as @PATH.",
    "max-tokens": "Gemini CLI reports its tokens only at the end. Use --max-time.",
    "max-cost": "Gemini CLI reports no cost. Use --max-time.",
    harness: "Gemini CLI speaks only Google's API. Use pi as the harness.",
  },
  measures: true,
  compacts: true,
  leavesOut: true,
  confinesChecks: true,
  // It would take a number for a place in its list of sessions.
  isSession: isUuid,
  objection: ({ session, isEphemeral }) =>
    session && isEphemeral && !session.isFork
      ? "Gemini CLI saves every turn of a session that it continues. Add --fork."
      : undefined,

  async launch(request, context) {
    // Where a repository's settings are left out, it runs no hook at all.
    if (request.level !== "edit" || request.unapproved.length > 0) return run(request, context);
    const { withConsent } = await import("./consent.ts");
    return withConsent(request, context, (consent) => run(withChecksNamed(request), context, consent));
  },
};

async function run(request: LaunchRequest, context: LaunchContext, consent?: Consent): Promise<void> {
  const home = originalOf(request.env.GEMINI_CLI_HOME || homeOf(request));
  const { session } = request;
  const source = session?.isFork ? sessionFile(home, session.id) : undefined;
  if (session?.isFork && !source) {
    return context.emit({ type: "error", code: "BAD_OPTION", message: `Gemini CLI has no session ${session.id}.` });
  }
  const args = [
    ...request.args,
    // It decides on the project's own settings before it reads this flag, so an untrusted project's hooks stay off.
    ...["--output-format", "stream-json", "--skip-trust", "--approval-mode", MODES[request.level]],
    ...restrictions(request, await usersPolicies(home), context, consent),
    ...(request.model ? ["--model", request.model] : []),
    ...(source ? ["--session-file", source] : session ? ["--resume", session.id] : []),
  ];
  // It takes a prompt that starts like this for one of its commands, and leaves it out of a continued session.
  const stdin = request.prompt.replace(/^\s*[/?]/, "Request:\n$&");
  const isReading = request.level === "read-only" || request.level === "plan";
  const env = {
    // The flag leaves this set for all that it starts, and it would make a nested run obey the project's settings.
    GEMINI_CLI_TRUST_WORKSPACE: request.unapproved.length > 0 ? "false" : "",
    // The policy does not exist inside its container, where the user's allow-rules would then hold.
    ...(isReading && { GEMINI_SANDBOX: "false" }),
  };
  const start = (folder: string) => follow({ args, stdin, env: { ...env, GEMINI_CLI_HOME: folder } }, folder, context);

  const { systemPrompt, isEphemeral, compactAtPercent, servers } = request;
  const hasSettings = systemPrompt || isEphemeral || compactAtPercent || consent || Object.keys(servers).length > 0;
  if (!hasSettings) return start(home);
  const { furnish } = await import("./home.ts");
  return withStandIn(home, context, { furnish: (folder) => furnish(folder, home, request, consent?.hook), use: start });
}

/** The flag replaces the user's policies, whose refusals should still hold. Those that the settings name replace the usual ones. */
async function usersPolicies(home: string): Promise<string[]> {
  const text = textIn(join(home, ".gemini", "settings.json"));
  const named = text.includes("policyPaths") ? listAt((await import("jsonc-parser")).parse(text), "policyPaths") : [];
  return named.length > 0 ? named.map(String) : [join(home, ".gemini", "policies")];
}

function restrictions(request: LaunchRequest, users: string[], context: LaunchContext, consent?: Consent): string[] {
  const policies = [context.file("policy.toml", policyOf(request, consent?.mark)), ...users];
  const split = policies.find((path) => path.includes(","));
  if (split) throw new Error(`Gemini CLI would skip ${split}, because the path has a comma.`);
  // An empty list would let every server start.
  const servers = request.level === "full" ? [] : ["agentbridge-none", ...Object.keys(request.servers)];
  return [
    ...policies.map((path) => `--policy=${path}`),
    ...servers.map((name) => `--allowed-mcp-server-names=${name}`),
  ];
}
