import { existsSync, statSync } from "node:fs";
import { didYouMean } from "../../base/input.ts";
import { HUMAN } from "../../base/names.ts";
import { isSupportedNode, SUPPORTED_NODES } from "../../base/node-versions.ts";
import { count } from "../../base/text.ts";
import { failuresPath, recentFailures } from "../../delivery/event-hooks/failures.ts";
import { HOSTS } from "../../hosts/registry.ts";
import { HAS_FILE_MODES } from "../../platform/facts.ts";
import { shellWord } from "../../platform/shell-word.ts";
import type { Config } from "../../settings/config.ts";
import { isWithin } from "../../settings/paths.ts";
import { realPath } from "../settings-file.ts";
import type { Exam } from "./exam.ts";
import { failure, ok, type Result, warning } from "./finding.ts";

export function checkNode(): Result {
  const { node } = process.versions;
  if (isSupportedNode(node)) return ok(`Node ${node}.`);
  return failure(
    `Node ${node} is not supported.`,
    `Install ${SUPPORTED_NODES}, then run \`agentbridge setup --repair\`.`,
  );
}

export function checkConfig(config: Config, { paths }: Exam): Result[] {
  const problems = [
    ...config.warnings.map((text) => warning(text, "Correct or remove that line.")),
    ...exposure(paths),
    ...strayFallbacks(config),
    ...hookTrouble(config, paths),
  ];
  if (problems.length > 0) return problems;
  return [
    ok(existsSync(paths.config) ? `${paths.config} is valid.` : `${paths.config} does not exist: defaults apply.`),
  ];
}

function strayFallbacks(config: Config): Result[] {
  const names = [HUMAN, ...config.agents.keys(), ...HOSTS.map(({ name }) => config.wired[name]?.name ?? name)];
  return [...config.agents].flatMap(([agent, { fallback = [] }]) =>
    fallback
      .filter((name) => !names.includes(name.trim().toLowerCase()))
      .map((name) =>
        warning(
          `agents.${agent}.fallback names ${name}, which nothing can launch.${didYouMean(name, names)}`,
          "Correct it, unless it is the name of a session that you keep open.",
        ),
      ),
  );
}

function hookTrouble({ eventHooks }: Config, paths: Exam["paths"]): Result[] {
  const failures = eventHooks.length > 0 ? recentFailures(paths) : [];
  if (failures.length === 0) return [];
  return [
    warning(
      `Event hooks have failed ${count(failures.length, "time")} in the last day. The latest: ${failures.at(-1)}`,
      `Mend the hook, then delete ${failuresPath(paths)}.`,
    ),
  ];
}

/** Whoever can write the trusted folder chooses the commands that hooks and the courier run. */
function exposure({ trusted, data }: Exam["paths"]): Result[] {
  if (isWithin(realPath(trusted), realPath(data))) return [trustedIsExposed(trusted, `the data folder ${data}`)];
  if (!HAS_FILE_MODES || !existsSync(trusted) || (statSync(trusted).mode & 0o002) === 0) return [];
  return [
    warning(
      `Any user may write ${trusted}.`,
      `Set AGENTBRIDGE_CONFIG to a file in a folder of your own, or run \`chmod 700 ${shellWord(trusted)}\`.`,
    ),
  ];
}

export function trustedIsExposed(trusted: string, root: string): Result {
  return failure(
    `${trusted} lies inside ${root}, so a sandboxed agent could lift its own limits.`,
    "Narrow what the sandbox may write, or set AGENTBRIDGE_CONFIG to a file elsewhere and run `agentbridge setup --repair`.",
  );
}
