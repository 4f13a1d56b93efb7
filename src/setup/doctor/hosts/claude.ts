import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expandHome, isWithin } from "../../../settings/paths.ts";
import { fileError, readText, realPath } from "../../settings-file.ts";
import { listAt, valueAt } from "../child.ts";
import type { Exam, Subject } from "../exam.ts";
import { type Check, failure, ok, REPAIR, type Result } from "../finding.ts";
import { trustedIsExposed } from "../settings.ts";

interface Layer {
  file: string;
  settings: unknown;
}

/** Claude Code shows neither of these without a model, so its settings are read. */
export function claudeChecks(subject: Subject, exam: Exam): Record<string, Check> {
  return {
    ...(subject.hasHooks && { trust: () => checkSwitch(layersOf(subject, exam)) }),
    sandbox: () => checkSandbox(layersOf(subject, exam), exam),
  };
}

/** The settings that apply in this folder, the one that wins first. */
function layersOf(subject: Subject, exam: Exam): Layer[] {
  const project = subject.project ?? exam.project;
  const ofProject = project
    ? ["settings.local.json", "settings.json"].map((name) => join(project, ".claude", name))
    : [];
  const user = exam.env.CLAUDE_CONFIG_DIR || join(exam.paths.home, ".claude");
  return [...ofProject, join(user, "settings.json")].map((file) => {
    try {
      return { file, settings: parse(readText(file) ?? "") };
    } catch (error) {
      throw fileError(file, error);
    }
  });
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
