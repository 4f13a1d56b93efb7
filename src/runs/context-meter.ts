import { noting } from "../base/faults.ts";
import { HUMAN } from "../base/names.ts";
import type { BoardEvent } from "../board/model/events.ts";
import {
  type ContextSize,
  isContextSize,
  isQuotaWindow,
  isWorthNoting,
  percentOf,
  type QuotaWindow,
} from "../board/model/meters.ts";
import type { Run, RunError } from "../board/model/run.ts";
import type { AgentEvent } from "../hosts/launch/launcher.ts";
import type { Config } from "../settings/config.ts";
import type { Stop } from "./launch-once.ts";
import { type RunMonitor, record, type Supervisor } from "./monitor.ts";
import type { Runner } from "./rights/runner.ts";

/** Keeps the board up to date with one launch's quota and context, and holds it to the thresholds. */
export class ContextMeter {
  readonly #run: Run;
  readonly #runner: Runner;
  readonly #monitor: RunMonitor;
  readonly #supervisor: Supervisor;
  readonly #windows = new Map<string, QuotaWindow>();
  #context: ContextSize | undefined;
  #noted: ContextSize | undefined;
  #isBetweenSteps = false;
  #warning: Promise<void> | undefined;

  constructor(run: Run, runner: Runner, monitor: RunMonitor, supervisor: Supervisor) {
    this.#run = run;
    this.#runner = runner;
    this.#monitor = monitor;
    this.#supervisor = supervisor;
  }

  /** Takes every event of the launch. */
  take(event: AgentEvent): Stop | undefined {
    if (event.type === "quota") this.#takeQuota(event.windows.filter(isQuotaWindow));
    else if (event.type === "context" && isContextSize(event)) this.#takeContext(event);
    else if (["text", "tool", "tool_result"].includes(event.type)) this.#isBetweenSteps = event.type === "tool_result";

    // Stopping elsewhere would cut off an edit, or an answer that has been paid for.
    const percent = percentOf(this.#context) ?? 0;
    const { hardPercent } = this.#supervisor.config.context;
    if (!this.#isBetweenSteps || hardPercent === undefined || percent < hardPercent) return undefined;
    const ending = `was stopped with ${percent}% of its context in use (context.hardPercent)`;
    return {
      code: "ABORTED",
      message: `It ${ending}. \`agentbridge handoff ${this.#run.id} --to NAME\` goes on from a brief.`,
      ending,
    };
  }

  /** Returns the error with when to try again, where only the quota has told. */
  async close(error: RunError | undefined): Promise<RunError | undefined> {
    if (this.#context?.tokens !== this.#noted?.tokens) this.#note();
    await this.#warning;
    if (error?.code !== "RATE_LIMITED" || error.retryAfterMs) return error;
    const resets = [...this.#windows.values()].map(
      (one) => (one.usedPercent >= 100 && Date.parse(one.resetsAt ?? "")) || 0,
    );
    return { ...error, retryAfterMs: Math.max(0, ...resets.map((at) => at - Date.now())) || undefined };
  }

  #takeContext({ tokens, window }: ContextSize): void {
    this.#context = { tokens, window: this.#runner.settings.contextWindow ?? window ?? this.#context?.window };
    if (isWorthNoting(this.#context, this.#noted)) this.#note();
    const percent = percentOf(this.#context) ?? 0;
    if (percent >= this.#supervisor.config.context.warnPercent)
      this.#warning ??= this.#warn(percent).catch(noting("warning of a full context"));
  }

  #takeQuota(windows: QuotaWindow[]): void {
    const isNews = ({ name, usedPercent }: QuotaWindow) =>
      Math.floor(usedPercent) !== Math.floor(this.#windows.get(name)?.usedPercent ?? -1);
    if (!windows.some(isNews)) return;
    for (const window of windows) this.#windows.set(window.name, window);
    const { agent, account } = this.#runner;
    this.#monitor.note({ type: "quota.read", agent, account, source: this.#run.id, windows });
  }

  #note(): void {
    this.#noted = this.#context;
    if (this.#context) this.#monitor.note({ type: "session.measured", session: this.#run.id, context: this.#context });
  }

  /** As a message, so that it reaches the person like any other. */
  #warn(percent: number): Promise<void> {
    const { id, project } = this.#run;
    const body = `${id} of ${this.#runner.agent} has ${percent}% of its context in use. To go on elsewhere: agentbridge handoff ${id} --to NAME`;
    const details = { kind: "message", to: HUMAN, priority: "normal", body, project: project || null } as const;
    return record(this.#supervisor, ({ board }): BoardEvent[] => [
      { type: "post.made", post: String(board.nextId), ...details, recipients: [HUMAN] },
    ]);
  }
}

export function needsSummary(context: ContextSize | undefined, { launcher }: Runner, config: Config): boolean {
  return !launcher.compacts && (percentOf(context) ?? 0) >= (config.context.compactPercent ?? Number.POSITIVE_INFINITY);
}
