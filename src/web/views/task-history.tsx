import { withoutOutput } from "../../board/landing/wording.ts";
import { historyOf } from "../../board/tasks/history.ts";
import type { Shape } from "../../results/named.ts";
import { labelOf } from "../parts/format.ts";
import { Avatar } from "../parts/names.tsx";
import { Section } from "../parts/page.tsx";
import { Badge, type Tone } from "../parts/status.tsx";
import { Age, Prose, plain, Sentence, Words } from "../parts/text.tsx";

type Task = Shape<"Task">;

/** The board writes these itself. */
const OWN_ENTRIES = ["held", "return", "refused", "overlap", "worktree", "snapshot"];

export function Thread({ task }: { task: Task }) {
  const { thread, result } = task;
  const entries = historyOf(task);
  const isResultTold = !result || thread.some((entry) => entry.body === result);
  return (
    <>
      <ol class="thread" aria-label="Thread">
        {entries.map(({ by, at, body, deed, entry }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a thread only grows at its end
          <li key={index}>
            <Avatar name={by} />
            <div class="grow lines">
              <div class="row meta">
                <span>
                  <strong>
                    <Words of={by} />
                  </strong>{" "}
                  <Words of={deed} />
                </span>
                <Age at={at} />
              </div>
              {entry?.line && <Quoted line={entry.line} />}
              {body && OWN_ENTRIES.includes(entry?.kind ?? "") ? <OwnWords of={body} /> : <Prose of={body} />}
            </div>
          </li>
        ))}
      </ol>
      {!isResultTold && <Result text={result} />}
    </>
  );
}

/** A check's output, which may follow them, stays as it is. */
function OwnWords({ of }: { of: string }) {
  const own = withoutOutput(of);
  return (
    <p class="prose">
      <Sentence of={own} />
      {plain(of.slice(own.length))}
    </p>
  );
}

/** The line that a comment is about, as it was then. */
function Quoted({ line }: { line: NonNullable<Task["thread"][number]["line"]> }) {
  const { path, number, code, side, round } = line;
  return (
    <div class="quoted mono">
      <span class="meta">
        <Words of={path} />, {side && "former "}line {number}
        {round ? `, round ${round}` : ""}
      </span>
      <Words of={code} />
    </div>
  );
}

export function Result({ text, title = "Result" }: { text: string; title?: string }) {
  return (
    <Section title={title}>
      <div class="card padded">
        <Prose of={text} />
      </div>
    </Section>
  );
}

/** Only the recipient's own command proves that it has arrived. All else is an attempt. */
const OUTCOMES = new Map<string, [string, Tone]>([
  ["dispatching", ["Tried", "gray"]],
  ["os_posted", ["Notification raised", "blue"]],
  ["plugin_delivered", ["Printed in the session", "blue"]],
  ["viewed", ["Opened", "green"]],
  ["launch_started", ["Launched", "blue"]],
  ["retry_wait", ["Put off", "amber"]],
  ["agent_acknowledged", ["Acknowledged", "green"]],
  ["claimed", ["Claimed", "green"]],
  ["failed", ["Failed", "red"]],
]);
const STANDINGS: Record<Task["delivery"]["status"], Tone> = {
  queued: "gray",
  wake_launched: "blue",
  acknowledged: "green",
  unavailable: "red",
  failed: "red",
};

export function Delivery({ of: { status, attempts, waiting } }: { of: Task["delivery"] }) {
  // The step that follows says more than that one was about to be taken, and one look may cover several notices.
  const tries = attempts.filter(({ outcome, channel, to, at }, index) => {
    const next = attempts[index + 1];
    const isRepeated = next?.outcome === outcome && next.to === to && next.at === at;
    return next?.channel !== channel || !(outcome === "dispatching" || isRepeated);
  });
  return (
    <Section title="Delivery" tools={<Badge tone={STANDINGS[status]}>{labelOf(status)}</Badge>}>
      {tries.length + waiting.length === 0 && <p class="hint">Nothing had to be delivered.</p>}
      <ol class="timeline">
        {tries.map(({ outcome, channel, to, at, detail }) => {
          const [words, tone] = OUTCOMES.get(outcome) ?? [labelOf(outcome), "gray"];
          return (
            <li key={`${at} ${to} ${channel} ${outcome}`} data-tone={tone}>
              <span>{words}</span>
              <span class="meta">
                <Words of={to} /> · by <Words of={channel} /> · <Age at={at} />
              </span>
              {detail && (
                <span class="meta">
                  <Words of={detail} />
                </span>
              )}
            </li>
          );
        })}
        {waiting.map(({ kind, to, reason }) => (
          <li key={`${kind} ${to}`} class="ahead" data-tone="gray">
            <span>
              Not yet seen by <Words of={to ?? "anyone"} />
            </span>
            <span class="meta">
              <Words of={[labelOf(kind), reason].filter(Boolean).join(" · ")} />
            </span>
          </li>
        ))}
      </ol>
    </Section>
  );
}
