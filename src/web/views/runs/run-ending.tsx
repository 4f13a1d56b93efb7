import { CircleSlash, Shuffle } from "lucide-preact";
import { waitingTime } from "../../../base/time.ts";
import type { Shape } from "../../../results/named.ts";
import { labelOf } from "../../parts/format.ts";
import { Problem, Section } from "../../parts/page.tsx";
import { plain, Words } from "../../parts/text.tsx";

type Run = Shape<"Run">;
type Failure = NonNullable<Run["error"]>;

/** Why agents were left behind, and why the run has no answer. */
export function Ending({ run }: { run: Run }) {
  const { status, error } = run;
  return (
    <>
      {fallbacksOf(run).map((text) => (
        <div key={text} class="callout" data-tone="amber">
          <Shuffle />
          <p>
            <Words of={text} />
          </p>
        </div>
      ))}
      {error && status === "canceled" && (
        <div class="callout" data-tone="gray">
          <CircleSlash />
          <p>
            <Words of={error.message} />
          </p>
        </div>
      )}
      {error && status !== "canceled" && <Failed error={error} />}
    </>
  );
}

function Failed({ error }: { error: Failure }) {
  const { code, message, tail } = error;
  return (
    <>
      <Problem of={{ message: `${causeOf(code)}: ${message}`, next: adviceOn(error) }} />
      {tail && !message.includes(tail) && (
        <Section title="Its last output">
          <pre class="card padded tail">{plain(tail)}</pre>
        </Section>
      )}
    </>
  );
}

function fallbacksOf({ agent, fallback, takenOverFrom, leftTo }: Run): string[] {
  const failures = fallback?.failures ?? [];
  return [
    ...(takenOverFrom ? [`${agent} took this task over from ${takenOverFrom}, as its fallback.`] : []),
    ...failures.map(
      ({ agent: left, code, message }, index) =>
        `${failures[index + 1]?.agent ?? agent} took over from ${left}. ${causeOf(code)}: ${message}`,
    ),
    ...(leftTo ? [`Its task went on with ${leftTo}, as its fallback.`] : []),
  ];
}

function causeOf(code: string): string {
  return labelOf(code.toLowerCase());
}

/** The server's advice for these names flags, or the command that shows what this page does. */
function adviceOn({ code, next, retryAfterMs }: Failure): string {
  if (code === "RATE_LIMITED") {
    const wait = retryAfterMs ? `Its host asked for a wait of ${waitingTime(retryAfterMs)}. ` : "";
    return `${wait}Ask again later, or give a new run fallback agents.`;
  }
  return code === "TIMEOUT" ? "Allow more time." : code === "AGENT_FAILED" || code === "ABORTED" ? "" : next;
}
