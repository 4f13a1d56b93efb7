import { join } from "node:path";
import { parse } from "jsonc-parser";
import { API_KEY, hasDeclinedKey } from "../../../hosts/claude/login.ts";
import { valueAt } from "../../../hosts/common/host.ts";
import { expandHome, isWithin } from "../../../settings/paths.ts";
import { realPath } from "../../settings-file.ts";
import { type Exam, type HostKnowledge, PLUGIN, type ScratchBoard, type Subject, tryOut } from "../exam.ts";
import { failure, ok, REPAIR, type Result } from "../finding.ts";
import { checkLive, checkLogin } from "../model.ts";
import { trustedIsExposed } from "../settings.ts";
import { listAt, settingsIn } from "../values.ts";
import { checkClaudesRuns } from "./run-sandbox.ts";

interface Layer {
  file: string;
  settings: unknown;
}

/** Claude Code shows none of this without a model, so its settings are read. */
export const claude: HostKnowledge = {
  hasPlugin: (exam) => deciding(layersOf(exam), "enabledPlugins", PLUGIN)?.value === true,
  checks: (subject, exam) => ({
    ...(subject.program && hasDeclinedKey(exam.env, exam.paths.home) && withoutKey(subject, exam)),
    ...(subject.hasHooks && { trust: () => checkSwitch(layersOf(exam, subject.project)) }),
    ...(subject.program && { runs: () => checkClaudesRuns(exam) }),
    ...(subject.isSetUp && { sandbox: () => checkSandbox(layersOf(exam, subject.project), exam) }),
  }),
};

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

function checkSwitch(layers: Layer[]): Result {
  const off = deciding(layers, "disableAllHooks");
  if (off?.value !== true) return ok("Hooks are switched on.");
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
      : failure(`Its sandbox is on, and may not write ${paths.data}.`, REPAIR),
    ...(exposing ? [trustedIsExposed(paths.trusted, `${exposing}, which Claude Code's sandbox may write`)] : []),
  ];
}
