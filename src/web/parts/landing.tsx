// What has become of a task's code, for its page and its review.
import { CircleCheck, CirclePause, CircleX, FileDiff, Hourglass, TriangleAlert, Undo2 } from "lucide-preact";
import { landedText, withoutOutput } from "../../board/landing/wording.ts";
import { isOnItsWay, type Landed, type CheckResult as Result } from "../../board/model/landing.ts";
import type { Shape } from "../../results/named.ts";
import { link } from "../data/route.ts";
import { whole } from "./format.ts";
import { Scroller } from "./page.tsx";
import type { Icon, Tone } from "./status.tsx";
import { plain, Sentence, Words } from "./text.tsx";

type Task = Shape<"Task">;

/** In lines. Nothing for a binary file. */
export function Size({ added, removed }: { added: number | null; removed: number | null }) {
  if (added === null) return null;
  return (
    <span class="size">
      <span class="toned" data-tone="green">
        +{whole(added)}
      </span>{" "}
      <span class="toned" data-tone="red">
        −{whole(removed)}
      </span>
    </span>
  );
}

export function ChangeLink({ id, isToReview }: { id: string; isToReview: boolean }) {
  return (
    <a class={isToReview ? "button primary" : "button"} href={link("tasks", id, "review")}>
      <FileDiff />
      {isToReview ? "Review the change" : "See the change"}
    </a>
  );
}

const RESULTS: Record<Result, [Icon, Tone, string]> = {
  passed: [CircleCheck, "green", "The check passed"],
  failed: [CircleX, "red", "The check failed"],
  could_not_run: [TriangleAlert, "amber", "The check could not run"],
};

export function CheckResult({ task: { landing, status } }: { task: Task }) {
  // While the next one runs, the last result is that of other files.
  if (!landing?.round || (status === "checking" && !landing.hold)) return null;
  if (!landing.check) return <p class="hint">No check has been run on it.</p>;
  const { result, command, log } = landing.check;
  const [Icon, tone, words] = RESULTS[result];
  return (
    <details class="card check-result" open={result !== "passed"}>
      <summary>
        <Icon class="toned" data-tone={tone} />
        <strong>{words}</strong>
        <code class="clip">
          <Words of={command} />
        </code>
        <span class="meta">Log</span>
      </summary>
      <Scroller label="The check's log" class="log">
        <pre>{log === null ? "This machine has no log of it." : plain(log)}</pre>
      </Scroller>
    </details>
  );
}

/** Where its change is, from the hand-in on. */
export function Progress({ task, why }: { task: Task; why?: Shape<"Why"> }) {
  const { status, landing, condition } = task;
  if (isOnItsWay(task) && why?.status === status) {
    // The check's log stands beside this, on the machine that has it.
    const text = landing?.check?.log && landing.check.result !== "passed" ? withoutOutput(why.reason) : why.reason;
    return <Note icon={landing?.hold ? CirclePause : Hourglass} tone={landing?.hold ? "amber" : "gray"} text={text} />;
  }
  if (condition === "undone")
    return <Note icon={Undo2} tone="gray" text="Its change has been taken out of the checkout again." />;
  if (status !== "completed" || !landing?.landed) return null;
  const { mode, commit, branch } = landing.landed;
  const how = landedText({ mode: mode as Landed["mode"], commit: commit ?? undefined, branch: branch ?? undefined });
  return (
    <Note
      icon={CircleCheck}
      tone="green"
      text={mode === "in-place" ? "It was done in the checkout." : `It has landed ${how}.`}
    />
  );
}

export function Note({ icon: Icon, tone, text }: { icon: Icon; tone: Tone; text: string }) {
  return (
    <div class="callout" data-tone={tone}>
      <Icon />
      <p>
        <Sentence of={text} />
      </p>
    </div>
  );
}
