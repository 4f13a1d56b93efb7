import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../base/errors.ts";
import { oneLine, shorten } from "../base/text.ts";
import type { RunError } from "../board/model/run.ts";
import { WORKFLOW } from "../board/model/workflow.ts";
import type { AgentEvent, LaunchRequest, Permission, PermissionRequest } from "../hosts/launch/launcher.ts";
import { withoutDeltas } from "../secrets/deltas.ts";
import { afterAwake } from "../system/awake-clock.ts";
import type { Asker } from "./asker.ts";
import { LaunchSummary } from "./process/launch-summary.ts";
import { TAIL_CHARACTERS } from "./process/output.ts";
import { Processes } from "./process/processes.ts";
import type { RunFiles } from "./process/run-files.ts";
import { CLEAN_EXIT } from "./process/supervise.ts";
import type { Permit } from "./rights/permit.ts";

/** Why we end a launch. It is the reason of the signal that does so. */
export interface Stop extends RunError {
  /** Completes the sentence "The run …". */
  ending: string;
}

interface Watch {
  files: Pick<RunFiles, "redactor" | "report" | "logStream" | "scratchFile" | "endLaunch">;
  timeoutSeconds: number;
  /** Its reason is a `Stop`. */
  signal: AbortSignal;
  /** Without it, every request is denied. */
  asker?: Pick<Asker, "ask" | "pauses">;
  onStart(): void;
  onListening?(tell: (text: string) => Promise<boolean>): void;
  /** Sees each event once the account has it, and may end the launch. */
  onEvent(event: AgentEvent, account: LaunchSummary): Stop | undefined;
}

export interface Launched {
  account: LaunchSummary;
  /** Completes the sentence "The run …". */
  ending: string;
  /** Its last words, and what it printed if it crashed. */
  tail: string;
  /** Either this or `error`. */
  answer?: string;
  error?: RunError;
}

const MAX_MESSAGE_CHARACTERS = 600;
const UNASKED: Permission = { isAllowed: false, message: "Nobody can approve this." };

/** The one way in which any agent is run: once, to its end, leaving no process behind. */
export async function launchOnce(permit: Permit, request: LaunchRequest, watch: Watch): Promise<Launched> {
  const { files, timeoutSeconds, asker } = watch;
  const { redactor } = files;
  for (const { env = {} } of [request, ...Object.values(request.servers)])
    redactor.learn(env, request.endpoint?.keyVariable);
  const account = new LaunchSummary();
  const own = new AbortController();
  const signal = AbortSignal.any([watch.signal, own.signal]);
  const callOffDeadline = afterAwake(timeoutSeconds * 1000, () => own.abort(timeIsUp(timeoutSeconds)), asker?.pauses);
  const processes = new Processes({ ...request, ...watch, signal, program: permit.program ?? "" });
  const log = withoutDeltas(files.logStream());

  const emit = (event: AgentEvent) => {
    // What a host says as it is being ended is only an echo of that.
    if (signal.aborted && (event.type === "error" || event.type === "answer")) return;
    account.take(event);
    if (event.type !== "answer") files.report(event);
    // No login comes by waiting, and hosts retry for minutes.
    const isHopeless = event.type === "retry" && event.code === "NOT_LOGGED_IN";
    const stop = isHopeless
      ? { ...event, ending: "was stopped, as it is not logged in" }
      : watch.onEvent(event, account);
    // The last figures come with the answer, which has then been paid for.
    if (stop) setImmediate(() => account.verdict || own.abort(stop));
  };
  const ask = async (wanted: PermissionRequest) => {
    const { level, cwd } = request;
    const permission = (await asker?.ask(wanted, { agent: permit.agent, level, cwd, signal, redactor })) ?? UNASKED;
    if (!permission.isAllowed) emit({ type: "denied", name: wanted.tool, input: wanted.subject });
    return permission;
  };
  let allAnswered: Promise<unknown> | undefined;
  let failure: string | undefined;
  try {
    signal.throwIfAborted();
    if (!permit.program) watch.onStart();
    await permit.launcher.launch(request, {
      ...{ signal, emit, log },
      askPermission(wanted) {
        const answered = ask(wanted);
        allAnswered = Promise.all([allAnswered, answered]);
        return answered;
      },
      listen: (tell) => watch.onListening?.(tell),
      start: (spec) => processes.start(spec),
      file: (name, content) => files.scratchFile(name, content),
    });
  } catch (error) {
    failure = messageOf(error);
  }
  const stop: Stop | undefined = signal.aborted ? signal.reason : undefined;
  callOffDeadline();
  // Without a reason Node would load and build a DOMException, which takes 1 ms.
  own.abort("over");
  await Promise.all([processes.allEnded(), allAnswered]);
  log();
  files.endLaunch();

  const clean = (text: string) => redactor.without(stripVTControlCharacters(text)).trim();
  const { verdict } = account;
  const answer = verdict && "answer" in verdict ? verdict.answer : undefined;
  const reported = verdict && "code" in verdict ? verdict : undefined;
  const ending = stop?.ending ?? processes.ending ?? (failure ? `could not start (${failure})` : "ended");
  // A host that crashes reports no error in its stream. The cause is then in what it printed beside it.
  const cause = reported?.message ?? (answer !== undefined && ending === CLEAN_EXIT ? "" : processes.tail);
  const lastWords = (answer ?? account.said).slice(-2 * TAIL_CHARACTERS).trim();
  const words = processes.isPlain ? "" : [...new Set([lastWords, cause])].filter(Boolean).join("\n");
  const tail = clean(words || processes.tail).slice(-(permit.launcher.tailCharacters ?? TAIL_CHARACTERS));
  // An agent's answer may have been asked to look like a key. What a workflow's command prints is only output.
  if (answer !== undefined)
    return { account, ending, tail, answer: permit.agent === WORKFLOW ? redactor.without(answer) : answer };

  const crash = { code: "AGENT_FAILED", message: `It ${ending} without an answer.` } as const;
  const unasked = failure && processes.ending ? { ...crash, message: failure } : crash;
  const { code, message, retryAfterMs }: RunError = reported ?? stop ?? account.retrying ?? unasked;
  const during = stop && !reported && account.retrying && stop.message !== account.retrying.message;
  const whole = during ? `${message} It was retrying: ${account.retrying?.message}` : message;
  const error = { code, message: shorten(oneLine(clean(whole)), MAX_MESSAGE_CHARACTERS), retryAfterMs, tail };
  return { account, ending: clean(ending), tail, error };
}

function timeIsUp(seconds: number): Stop {
  const ending = `was stopped at its time limit of ${seconds} s`;
  return { code: "TIMEOUT", message: `It ${ending}.`, ending };
}
