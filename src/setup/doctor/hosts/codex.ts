import { count } from "../../../board/text.ts";
import { textAt } from "../../../hosts/host.ts";
import { uniqueId } from "../../../store/files.ts";
import { hookOf } from "../../scripts.ts";
import { account, converse, listAt, runChild, valueAt } from "../child.ts";
import { type Exam, type Subject, tryOut } from "../exam.ts";
import { type Check, failure, ok, type Result, type Results, skipped, warning } from "../finding.ts";
import { trustedIsExposed } from "../settings.ts";

const APPROVE = 'Start codex and approve them at "Hooks need review", or type /hooks there. Only you can do that.';

/** Prints, for each folder after the file's name, whether a file could be made in it. */
const TRY_WRITING = `const [name, ...folders] = process.argv.slice(1);
for (const folder of folders) {
  let verdict = "writable";
  try { fs.closeSync(fs.openSync(path.join(folder, name), "wx")); fs.rmSync(path.join(folder, name)); } catch { verdict = "denied"; }
  fs.writeSync(1, verdict + " ");
}`.replaceAll("\n", " ");

type Answers = Awaited<ReturnType<typeof converse>>;

export function codexChecks(subject: Subject, exam: Exam): Record<string, Check> {
  const { program, project, hasHooks } = subject;
  if (!program) return {};
  // Asked once: two servers that start together would race to set up Codex's databases.
  let answers: Promise<Answers> | undefined;
  const withAnswers = (check: (answers: Answers, command: Command) => Results | Promise<Results>) => () =>
    tryOut(exam, async ({ cwd, env }) => {
      const command = { program, cwd: project ?? cwd, env };
      answers ??= askCodex(command, exam);
      return check(await answers, command);
    });
  return {
    ...(hasHooks && { trust: withAnswers((answered) => checkTrust(answered, subject, exam)) }),
    sandbox: withAnswers((answered, command) => checkSandbox(answered, command, exam)),
  };
}

type Command = { program: string; cwd: string; env: Exam["env"] };

function askCodex(command: Command, { signal }: Exam): Promise<Answers> {
  const messages = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "agentbridge-doctor", version: VERSION } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [command.cwd] } },
    { id: 3, method: "config/read", params: { cwd: command.cwd } },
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
  const ours = listAt(listing, "hooks").filter((hook) => lines.has(textAt(hook, "command") ?? ""));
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

function share(some: unknown[], all: unknown[]): string {
  return `${some.length} of our ${count(all.length, "hook")}`;
}

/** Tries to write from inside the real sandbox, which needs no model. */
async function checkSandbox(answers: Answers, command: Command, exam: Exam): Promise<Results> {
  const { data, trusted } = exam.paths;
  const config = valueAt(answers.results.get(3), "config");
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
