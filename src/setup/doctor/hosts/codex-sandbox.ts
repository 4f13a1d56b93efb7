import { textAt } from "../../../hosts/common/host.ts";
import { uniqueId } from "../../../system/files.ts";
import { account, type Command, runChild } from "../child.ts";
import type { Exam } from "../exam.ts";
import { failure, ok, type Results, skipped, warning } from "../finding.ts";
import { trustedIsExposed } from "../settings.ts";

/** Prints, for each folder after the file's name, whether a file could be made in it. */
const TRY_WRITING = `const [name, ...folders] = process.argv.slice(1);
for (const folder of folders) {
  let verdict = "writable";
  try { fs.closeSync(fs.openSync(path.join(folder, name), "wx")); fs.rmSync(path.join(folder, name)); } catch { verdict = "denied"; }
  fs.writeSync(1, verdict + " ");
}`.replaceAll("\n", " ");

/** Tries to write from inside the real sandbox, which needs no model. `config` is what Codex has loaded. */
export async function checkSandbox(config: unknown, command: Omit<Command, "args">, exam: Exam): Promise<Results> {
  const { data, trusted } = exam.paths;
  if (textAt(config, "sandbox_mode") === "danger-full-access") return skipped("Codex is set to use no sandbox.");
  // `codex sandbox` follows a permission profile, but is otherwise read-only whatever the settings say.
  const profile = textAt(config, "default_permissions");
  const mode = profile ? [] : ["-c", "sandbox_mode=workspace-write"];
  const trial = [process.execPath, "-e", TRY_WRITING, `doctor.${uniqueId()}.tmp`, data, trusted];
  const outcome = await runChild({ ...command, args: ["sandbox", ...mode, "--", ...trial] }, exam);

  const [, board, settings] = /(writable|denied) (writable|denied) /.exec(outcome.stdout) ?? [];
  if (!board) {
    const fix = "Run `codex sandbox -- node --version` to see what it lacks. Our MCP tools work without it.";
    return warning(`Codex's sandbox could not be tried. \`codex sandbox\` ${account(outcome)}`, fix);
  }
  const grant = profile
    ? `In Codex's config.toml, give the permission profile ${profile} write access to that folder.`
    : "Run `agentbridge setup --repair`, which adds it to writable_roots.";
  return [
    board === "writable"
      ? ok("A command in Codex's sandbox can write the board.")
      : failure(`A command in Codex's sandbox cannot write ${data}.`, grant),
    ...(settings === "writable" ? [trustedIsExposed(trusted, "what Codex's sandbox may write")] : []),
  ];
}
