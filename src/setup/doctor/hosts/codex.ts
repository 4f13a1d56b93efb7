import { join } from "node:path";
import { parse } from "smol-toml";
import { count } from "../../../base/text.ts";
import { textAt, valueAt } from "../../../hosts/common/host.ts";
import { hookOf } from "../../scripts.ts";
import { account, type Command, converse } from "../child.ts";
import { type Exam, type HostKnowledge, PLUGIN, type ScratchBoard, type Subject, tryOut } from "../exam.ts";
import { type Check, failure, ok, type Result, skipped, warning } from "../finding.ts";
import { checkLogin } from "../model.ts";
import { listAt, settingsIn } from "../values.ts";
import { checkSandbox } from "./codex-sandbox.ts";
import { checkCodexsRuns } from "./run-sandbox.ts";

const APPROVE = 'Start codex and approve them at "Hooks need review", or type /hooks there. Only you can do that.';

type Answers = Awaited<ReturnType<typeof converse>>;

export const codex: HostKnowledge = {
  hasPlugin({ env, paths }) {
    const config = settingsIn(join(env.CODEX_HOME || join(paths.home, ".codex"), "config.toml"), parse);
    return valueAt(config, "plugins", PLUGIN, "enabled") === true;
  },
  checks,
};

function checks(subject: Subject, exam: Exam): Record<string, Check> {
  const { program, project, hasHooks, isSetUp } = subject;
  if (!program || !(hasHooks || isSetUp)) return {};
  const commandIn = ({ cwd, env }: ScratchBoard) => ({ program, cwd: project ?? cwd, env });
  // One server answers all the checks.
  let answers: Promise<Answers> | undefined;
  const ask = (scratch: ScratchBoard) => (answers ??= askCodex(commandIn(scratch), exam));
  const configIn = async (scratch: ScratchBoard) => valueAt((await ask(scratch)).results.get(3), "config");
  return {
    login: () =>
      tryOut(exam, async (scratch) =>
        hasOwnProvider(await configIn(scratch))
          ? skipped("A provider of your own needs none. `agentbridge doctor --live` tries a real call.")
          : checkLogin(subject, scratch, exam),
      ),
    ...(hasHooks && { trust: () => tryOut(exam, async (scratch) => checkTrust(await ask(scratch), subject, exam)) }),
    runs: () => checkCodexsRuns(exam),
    ...(isSetUp && {
      sandbox: () => tryOut(exam, async (scratch) => checkSandbox(await configIn(scratch), commandIn(scratch), exam)),
    }),
  };
}

/** `codex login status` fails then, though runs work. */
function hasOwnProvider(config: unknown): boolean {
  return valueAt(config, "model_providers", textAt(config, "model_provider") ?? "", "requires_openai_auth") === false;
}

function askCodex(command: Omit<Command, "args">, { signal }: Exam): Promise<Answers> {
  const messages = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "agentbridge-doctor", version: VERSION } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [command.cwd] } },
    { id: 3, method: "config/read", params: { cwd: command.cwd } },
    { id: 4, method: "configRequirements/read" },
  ];
  return converse({ ...command, args: ["app-server"] }, messages, signal);
}

/** Codex skips a hook in silence until its user has approved it. */
function checkTrust(answers: Answers, { host, wiring, project }: Subject, { paths }: Exam): Result {
  const [listing] = listAt(answers.results.get(2), "data");
  if (!listing) {
    const fix = "Upgrade Codex, or type /hooks in it and see that ours are trusted.";
    return warning(`Codex did not list its hooks. \`codex app-server\` ${account(answers)}`, fix);
  }
  const error = textAt(listing, "errors", "0", "message");
  if (error) return failure(`Codex cannot load its settings: ${error}`, "Correct that file.");

  const lines = new Set(wiring.moments.map((moment) => hookOf(paths, host.name, moment).line));
  const ours = listAt(listing, "hooks").filter(
    (hook) => lines.has(textAt(hook, "command") ?? "") || textAt(hook, "pluginId") === PLUGIN,
  );
  const ban = banOnHooks(valueAt(answers.results.get(4), "requirements"));
  if (ban && !ours.some((hook) => textAt(hook, "trustStatus") === "managed")) {
    return failure(
      `Your organisation's requirements for Codex have ${ban}, so none of our hooks runs.`,
      "Only its administrator can change that. Until then, an open session hears of a task only when it checks its inbox.",
    );
  }
  if (ours.length === 0) {
    const trustProject = project ? ", and trust this project when Codex asks" : "";
    return failure(
      "Codex loads none of our hooks.",
      `Remove \`hooks = false\` from [features] in its config.toml${trustProject}.`,
    );
  }
  const untrusted = ours.filter((hook) => !["trusted", "managed"].includes(textAt(hook, "trustStatus") ?? ""));
  if (untrusted.length > 0)
    return warning(`Codex skips ${share(untrusted, ours)}, as you have not trusted them.`, APPROVE);
  const off = ours.filter((hook) => valueAt(hook, "enabled") === false);
  if (off.length > 0)
    return warning(`Codex has ${share(off, ours)} switched off.`, "Type /hooks in Codex, and switch them on.");
  return ok(`Codex trusts our ${count(ours.length, "hook")}.`);
}

/** As it is spelt in `requirements.toml`. */
function banOnHooks(requirements: unknown): string | undefined {
  if (valueAt(requirements, "allowManagedHooksOnly") === true) return "allow_managed_hooks_only";
  return valueAt(requirements, "featureRequirements", "hooks") === false ? "`hooks = false` in [features]" : undefined;
}

function share(some: unknown[], all: unknown[]): string {
  return `${some.length} of our ${count(all.length, "hook")}`;
}
