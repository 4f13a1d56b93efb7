import { join } from "node:path";
import { parse } from "jsonc-parser";
import { valueAt } from "../../../hosts/host.ts";
import { expandHome, isWithin } from "../../../settings/paths.ts";
import { realPath } from "../../settings-file.ts";
import { type Exam, type HostKnowledge, PLUGIN } from "../exam.ts";
import { failure, ok, REPAIR, type Result } from "../finding.ts";
import { trustedIsExposed } from "../settings.ts";
import { listAt, settingsIn } from "../values.ts";

interface Layer {
  file: string;
  settings: unknown;
}

/** Claude Code shows none of this without a model, so its settings are read. */
export const claude: HostKnowledge = {
  hasPlugin: (exam) => deciding(layersOf(exam), "enabledPlugins", PLUGIN)?.value === true,
  checks: ({ hasHooks, isSetUp, project }, exam) => ({
    ...(hasHooks && { trust: () => checkSwitch(layersOf(exam, project)) }),
    ...(isSetUp && { sandbox: () => checkSandbox(layersOf(exam, project), exam) }),
  }),
};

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
