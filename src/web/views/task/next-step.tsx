import { Info } from "lucide-preact";
import { useState } from "preact/hooks";
import { isOnItsWay } from "../../../board/model/landing.ts";
import { isOpen } from "../../../board/model/task.ts";
import type { Shape } from "../../../results/named.ts";
import { useDraft } from "../../data/drafts.ts";
import { useMe } from "../../data/scope.ts";
import { Composer, replyKey } from "../../parts/composer.tsx";
import { CheckResult, Note, Progress } from "../../parts/landing.tsx";
import { RequestCard } from "../../parts/request-card.tsx";
import { actionsOn, subjectOf, turnOf } from "../../parts/steps.ts";

export function NextStep({ task, why }: { task: Shape<"Task">; why: Shape<"Why"> }) {
  const { waitingFor, delivery, reason } = why;
  const { name } = useMe();
  const turn = turnOf(task);
  const [turns] = useState(() => new Set<string>());
  turns.add(turn);
  const actions = actionsOn(task, why);
  const isOwnTurn =
    task.request || (waitingFor === name && (actions.includes("answer") || actions.includes("approve")));
  const isUndelivered =
    isOpen(why) && waitingFor !== name && delivery.waiting.some(({ to }) => to && to === waitingFor);
  return (
    <div class="lines">
      <CheckResult task={task} />
      <Progress task={task} why={why} />
      {isOpen(why) && !isOnItsWay(why) && !isOwnTurn && <Note icon={Info} tone="gray" text={reason} />}
      {task.request && (
        <section class="card padded" aria-label="Its request">
          <RequestCard taskId={task.id} request={task.request} />
        </section>
      )}
      {[...turns].map((earlier) => earlier !== turn && <Unsent key={earlier} name={replyKey(task.id, earlier)} />)}
      <Composer
        subject={subjectOf(task, why)}
        turn={turn}
        actions={isUndelivered ? [...actions, "wake"] : actions}
        prompt={actions.includes("answer") ? "Your answer" : "A comment, or a note for the step that you take"}
      />
    </div>
  );
}

/** What was typed for one question or round is never offered for the next, and is not lost either. */
function Unsent({ name }: { name: string }) {
  const { values, clear } = useDraft(name, { body: "" });
  if (!values.body) return null;
  return (
    <div class="card padded lines">
      <p role="status">A new question or round has come since you wrote this, and it was not sent.</p>
      <textarea aria-label="Your unsent reply" readOnly value={values.body} />
      <div class="row">
        <button type="button" class="button quiet" onClick={clear}>
          Discard
        </button>
      </div>
    </div>
  );
}
