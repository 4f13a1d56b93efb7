import { messageOf } from "../base/errors.ts";
import { noting } from "../base/faults.ts";
import { count, shorten } from "../base/text.ts";
import { isoTime } from "../base/time.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { type Run, tasksOfRun } from "../board/model/run.ts";
import { exceeds, type Level } from "../board/model/task.ts";
import { isWorkedOn } from "../board/model/task-table.ts";
import type { Permission, PermissionRequest } from "../hosts/launch/launcher.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { realTarget } from "../settings/paths.ts";
import { Pauses } from "../system/awake-clock.ts";
import { uniqueId } from "../system/files.ts";
import { thisProcess } from "../system/process-table.ts";
import { denialNotes } from "./denials.ts";
import { type RunMonitor, record, type Supervisor } from "./monitor.ts";
import { callText, MAX_DENIALS } from "./process/launch-summary.ts";
import { type Answer, type OpenRequest, putRequest, removeRequest } from "./requests/files.ts";
import { MAX_SUBJECT_CHARACTERS, withoutSecrets } from "./requests/wording.ts";
import type { Grant } from "./rights/grant.ts";

/** The launch that a request comes from. All of it is from the permit, and none from the journal. */
export interface Asking {
  agent: string;
  level: Level;
  cwd: string;
  signal: AbortSignal;
  redactor: Redactor;
}

interface Denial {
  /** For the agent, and for the task's thread. */
  message: string;
  isPersons?: true;
}

const MAX_WAITING = 50;
const GO_ON = "Do what you can without it, and say in your result what is left undone.";
const ENDED: Denial = { message: "The run ended before there was an answer." };

/** Puts one run's requests to the person, one at a time, and notes what comes of them. */
export class Asker {
  /** The run's deadlines do not count the time in which it waits. */
  readonly pauses = new Pauses();
  readonly #run: Run;
  readonly #grant: Grant;
  readonly #monitor: RunMonitor;
  readonly #supervisor: Supervisor;
  readonly #noted = new Set<string>();
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  /** An agent that tries one way after another would otherwise wait all night for a person who is away. */
  #hasWaitedInVain = false;

  constructor(run: Run, grant: Grant, monitor: RunMonitor, supervisor: Supervisor) {
    this.#run = run;
    this.#grant = grant;
    this.#monitor = monitor;
    this.#supervisor = supervisor;
  }

  /** It never rejects. */
  async ask(request: PermissionRequest, asking: Asking): Promise<Permission> {
    const denial = await this.#decide(request, asking).catch(
      (error): Denial => ({ message: `The person could not be asked (${messageOf(error)}).` }),
    );
    if (!denial) return { isAllowed: true };
    // At once, since a woken run may report its task as done long before it ends.
    if (!this.#monitor.signal.aborted)
      await this.#noteDenied([callText(request.tool, request.subject)], this.#tasks().slice(0, 1), asking, denial);
    return { isAllowed: false, message: `${denial.message} ${GO_ON}` };
  }

  /** For the calls that a host has denied by itself. */
  noteDenied(calls: string[], by: Pick<Asking, "agent" | "redactor">): Promise<void> {
    return this.#noteDenied(calls, tasksOfRun(this.#run), by);
  }

  /** Undefined if it is allowed. */
  async #decide(request: PermissionRequest, asking: Asking): Promise<Denial | undefined> {
    const { level, cwd, redactor } = asking;
    if (!exceeds(level, "plan")) return { message: `A run at the ${level} level cannot ask for more.` };
    if (request.subject.length > MAX_SUBJECT_CHARACTERS)
      return { message: `It has over ${MAX_SUBJECT_CHARACTERS} characters, which is too long to put to the person.` };
    const { ruleFor, isRemembered, remember } = await import("./rights/remembered.ts");
    const place = request.cwd ?? cwd;
    const rule = request.kind === "command" ? ruleFor(request.subject, place, cwd, this.#supervisor) : undefined;
    if (rule && isRemembered(rule)) return undefined;
    const [subject, folder] = [request.subject, place].map((text) => withoutSecrets(text, redactor));
    if (subject === undefined || folder === undefined)
      return { message: "It cannot be put to the person, as part of it looks like a secret. Keep that in a file." };
    if (this.#waiting >= MAX_WAITING) return { message: `${MAX_WAITING} requests are waiting already.` };

    const { tool, kind, reason } = request;
    const shown = { tool, kind, subject, cwd: folder, reason: reason && shorten(redactor.without(reason), 1000) };
    const keep = () => rule && remember(rule, subject, isoTime(Date.now()));
    const take = () => (rule && isRemembered(rule) ? undefined : this.#put(shown, asking, keep));
    const turn = this.#queue.then(take).finally(() => this.#waiting--);
    this.#waiting++;
    this.#queue = turn.catch(() => {});
    return turn;
  }

  async #put(
    shown: PermissionRequest & { cwd: string },
    { agent, signal }: Asking,
    keep: () => void,
  ): Promise<Denial | undefined> {
    const { paths, config } = this.#supervisor;
    const { id: run, job } = this.#run;
    const minutes = config.runs.approvalMinutes;
    const [task] = this.#tasks();
    if (signal.aborted) return ENDED;
    if (!task || minutes === 0 || (job?.deniesAtOnce && !this.#grant.isRepeat))
      return { message: "Nobody is there to approve it." };
    if (this.#hasWaitedInVain) return { message: "The person has not answered an earlier request, and is away." };

    const facts = { id: uniqueId(), board: realTarget(paths.data), at: isoTime(Date.now()), supervisor: thisProcess() };
    const request = { ...shown, ...facts, task, run, agent, minutes };
    const { verdict, body } = await this.pauses.during(() => this.#answerTo(request, signal, keep));
    const isAllowed = !signal.aborted && (verdict === "allowed" || verdict === "always");
    const how = verdict === "always" ? "from now on" : "once";
    const note = `The run of ${agent} (${run}) was allowed this ${how}:\n${callText(shown.tool, shown.subject)}`;
    // The agent need not wait for these.
    this.#monitor.noteNow(
      { type: "run.answered", run },
      ...(isAllowed ? [{ type: "task.noted", task, kind: "allowed", body: note } as const] : []),
    );
    if (isAllowed) return undefined;
    if (verdict === "denied")
      return { message: `The person denied it${body ? `, and says: ${body}\n` : "."}`, isPersons: true };
    if (signal.aborted) return ENDED;
    this.#hasWaitedInVain = true;
    return { message: `Nobody answered within ${count(minutes, "minute")}.` };
  }

  async #answerTo(request: OpenRequest, signal: AbortSignal, keep: () => void): Promise<Answer> {
    const { paths } = this.#supervisor;
    const { waitForAnswer } = await import("./requests/wait.ts");
    const settled = new AbortController();
    try {
      putRequest(request, paths);
      await this.#store([{ type: "run.asked", run: request.run, task: request.task }]);
      this.#grant.onRequest?.(request, settled.signal);
      // The monitor now follows the board, for a cancel.
      this.#monitor.noteNow();
      const answer = await waitForAnswer(request, paths, signal);
      if (answer.verdict === "always") keep();
      return answer;
    } catch (error) {
      this.#monitor.noteNow({ type: "run.answered", run: request.run });
      throw error;
    } finally {
      settled.abort("settled");
      removeRequest(request, paths);
    }
  }

  /** The one that it has in hand comes first. */
  #tasks(): string[] {
    const { tasks } = this.#supervisor.store.state;
    const inHand = tasks.where(
      ({ status, holder }) => status === "working" && holder?.session === this.#run.id,
      isWorkedOn,
    );
    return [...inHand.map(({ id }) => id), ...tasksOfRun(this.#run).filter((id) => tasks.has(id))];
  }

  async #noteDenied(
    calls: string[],
    tasks: string[],
    { agent, redactor }: Pick<Asking, "agent" | "redactor">,
    denial?: Denial,
  ): Promise<void> {
    const fresh = [...new Set(calls)].filter((call) => !this.#noted.has(call)).slice(0, MAX_DENIALS - this.#noted.size);
    if (fresh.length === 0) return;
    for (const call of fresh) this.#noted.add(call);
    const isSeen = denial?.isPersons || this.#grant.isAwaited;
    const notes = denialNotes({ ...this.#run, agent }, tasks, { calls: fresh, why: denial?.message, isSeen }, redactor);
    await this.#store(notes).catch(noting("noting what a run was denied"));
  }

  /** In a commit of their own, as one commit can raise only one notice of a task for the person. */
  #store(events: BoardEvent[]): Promise<void> {
    const notes = this.#monitor.takeNotes();
    return record(this.#supervisor, ({ board }) => (board.runs.has(this.#run.id) ? [...notes, ...events] : []));
  }
}
