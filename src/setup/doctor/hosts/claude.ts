import { join } from "node:path";
import { parse } from "jsonc-parser";
import { API_KEY, hasDeclinedKey } from "../../../hosts/claude/login.ts";
import { valueAt } from "../../../hosts/common/host.ts";
import { expandHome, isWithin } from "../../../settings/paths.ts";
import { realPath } from "../../settings-file.ts";
import { type Exam, type HostKnowledge, PLUGIN, type ScratchBoard, type Subject, tryOut } from "../exam.ts";
import { type Check, failure, fixFor, ok, type Result } from "../finding.ts";
import { checkLive, checkLogin } from "../model.ts";
import { trustedIsExposed } from "../settings.ts";
import { listAt, settingsIn } from "../values.ts";
import { askPolicy, checkHooksAllowed, checkPolicy, type Policy } from "./claude-policy.ts";
import { checkClaudesRuns } from "./run-sandbox.ts";

interface Layer {
  file: string;
  settings: unknown;
}

/** Each switches all hooks off. */
const HOOKLESS_MODES = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];

/** The person's own settings are read, so that a finding can name the file. */
export const claude: HostKnowledge = {
  hasPlugin: (exam) => deciding(layersOf(exam), "enabledPlugins", PLUGIN)?.value === true,
  checks: (subject, exam) => ({
    ...(subject.program && hasDeclinedKey(exam.env, exam.paths.home) && withoutKey(subject, exam)),
    ...checksOfPolicy(subject, exam),
    ...(subject.program && { runs: () => checkClaudesRuns(exam, subject.version) }),
    ...(subject.isSetUp && { sandbox: () => checkSandbox(layersOf(exam, subject.project), exam) }),
  }),
};

function checksOfPolicy({ program, project, hasHooks, isSetUp }: Subject, exam: Exam): Record<string, Check> {
  const ownSwitch = () => switchedOff(layersOf(exam, project), exam);
  if (!program) return hasHooks ? { trust: () => ownSwitch() ?? [] } : {};
  // One start answers both checks.
  let policy: Promise<Policy> | undefined;
  const by = (check: typeof checkPolicy | typeof checkHooksAllowed) =>
    tryOut(exam, async (scratch) => {
      policy ??= askPolicy(program, scratch, exam);
      return check(await policy, claude.hasPlugin(exam));
    });
  return {
    ...(hasHooks && { trust: () => ownSwitch() ?? by(checkHooksAllowed) }),
    ...((hasHooks || isSetUp) && { policy: () => by(checkPolicy) }),
  };
}

/** A run goes without a key that the person has declined, so only the login that is left counts. */
function withoutKey(subject: Subject, exam: Exam) {
  const keyless = { ...exam, env: { ...exam.env, [API_KEY]: undefined } };
  const login = async (scratch: ScratchBoard) => {
    const result = await checkLogin(subject, scratch, keyless);
    return {
      ...result,
      message: `${result.message} Runs do not use ${API_KEY}, which you have declined in Claude Code.`,
    };
  };
  return {
    login: () => tryOut(keyless, login),
    ...(exam.isLive && { live: () => tryOut(keyless, (scratch) => checkLive(subject, scratch, keyless)) }),
  };
}

/** The settings that apply in a project, the one that wins first. */
function layersOf(exam: Exam, project = exam.project): Layer[] {
  const ofProject = project
    ? ["settings.local.json", "settings.json"].map((name) => join(project, ".claude", name))
    : [];
  const user = exam.env.CLAUDE_CONFIG_DIR || join(exam.paths.home, ".claude");
  return [...ofProject, join(user, "settings.json")].map((file) => ({ file, settings: settingsIn(file, parse) }));
}

function deciding(layers: Layer[], ...path: string[]): { file: string; value: unknown } | undefined {
  return layers
    .map(({ file, settings }) => ({ file, value: valueAt(settings, ...path) }))
    .find(({ value }) => value !== undefined);
}

function switchedOff(layers: Layer[], { env }: Exam): Result | undefined {
  for (const name of HOOKLESS_MODES) {
    const { file = "the environment", value = env[name] } = deciding(layers, "env", name) ?? {};
    if (/^(1|true|yes|on)$/i.test(String(value)))
      return failure(`${name} is set in ${file}, so none of our hooks runs.`, "Remove that variable.");
  }
  const off = deciding(layers, "disableAllHooks");
  if (off?.value !== true) return undefined;
  return failure(`disableAllHooks is set in ${off.file}, so none of our hooks runs.`, "Remove that setting.");
}

function checkSandbox(layers: Layer[], { paths }: Exam): Result[] {
  if (deciding(layers, "sandbox", "enabled")?.value !== true) return [ok("Its sandbox is off.")];
  const roots = layers
    .flatMap(({ settings }) => listAt(settings, "sandbox", "filesystem", "allowWrite"))
    .map((root) => realPath(expandHome(String(root), paths.home)));
  const around = (path: string) => roots.find((root) => isWithin(realPath(path), root));
  const exposing = around(paths.trusted);
  return [
    around(paths.data)
      ? ok("Its settings let the sandbox write the board.")
      : failure(`Its sandbox is on, and may not write ${paths.data}.`, fixFor(layers.at(-1)?.file ?? "")),
    ...(exposing ? [trustedIsExposed(paths.trusted, `${exposing}, which Claude Code's sandbox may write`)] : []),
  ];
}
