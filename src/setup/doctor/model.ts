import { randomInt } from "node:crypto";
import { stripVTControlCharacters } from "node:util";
import { account, runChild } from "./child.ts";
import type { Exam, ScratchBoard, Subject } from "./exam.ts";
import { failure, ok, type Result, skipped, warning } from "./finding.ts";
import { haveFired } from "./hooks.ts";

/** Hosts retry a refused or unreachable model for minutes. */
const LIVE_SECONDS = 60;

export async function checkLogin(
  { wiring, program }: Subject,
  { cwd, env }: ScratchBoard,
  exam: Exam,
): Promise<Result> {
  const { login, title } = wiring;
  if (!login || !program) return skipped(`${title} cannot be asked. \`agentbridge doctor --live\` tries a real call.`);
  const outcome = await runChild({ program, args: login.args, cwd, env }, exam);
  if (outcome.isClean) return ok("Logged in.");
  // Only a warning: a host can say so while a provider of the user's own works.
  return warning(
    `${title} reports no login: \`${login.args.join(" ")}\` ${outcome.ending}.`,
    `Run \`${login.fix}\`. With an API key or a provider of your own it may work anyway, which \`agentbridge doctor --live\` shows.`,
  );
}

/** One call to the host's model. Hosts exit with 0 after an error and echo prompts, so the answer is not in the prompt. */
export async function checkLive(subject: Subject, { cwd, env, data }: ScratchBoard, exam: Exam): Promise<Result[]> {
  const { host, wiring, program, project, hasHooks } = subject;
  const { probe, title, moments } = wiring;
  if (!probe || !program) return [skipped(`${title} cannot be called from here.`)];
  const number = randomInt(1000, 10_000);
  const prompt = `Use no tools. Reply with the word pong directly followed by the number ${number}, with no space between.`;
  const args = probe.map((arg) => arg.replace("{{prompt}}", prompt));
  const stdin = probe.some((arg) => arg.includes("{{prompt}}")) ? "" : prompt;
  const outcome = await runChild({ program, args, cwd, env, stdin }, { signal: exam.signal, seconds: LIVE_SECONDS });

  if (!stripVTControlCharacters(outcome.stdout).toLowerCase().includes(`pong${number}`)) {
    const fix = `Start ${title} yourself, and check its login, model and quota there.`;
    return [failure(`Its model gave no answer. ${title} ${account(outcome)}`, fix)];
  }
  // A project's hooks do not apply in the temporary folder.
  if (!hasHooks || project) return [ok("Its model answered.")];
  if (haveFired(data, host.name, moments).length > 0) return [ok("Its model answered, and it ran our hooks.")];
  const fix = `Check that hooks are switched on and approved in ${title}, also in settings that your organisation manages.`;
  return [warning(`Its model answered, but ${title} ran none of our hooks.`, fix)];
}
