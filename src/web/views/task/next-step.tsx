import { Info } from "lucide-preact";
import { isOnItsWay } from "../../../board/model/landing.ts";
import { isOpen } from "../../../board/model/task.ts";
import type { Shape } from "../../../results/named.ts";
import { useMe } from "../../data/scope.ts";
import { Composer, UnsentReplies } from "../../parts/composer.tsx";
import { CheckResult, Note, Progress } from "../../parts/landing.tsx";
import { RequestCard } from "../../parts/request-card.tsx";
import { actionsOn, LAND_HERE, subjectOf, turnOf } from "../../parts/steps.ts";

export function NextStep({ task, why }: { task: Shape<"Task">; why: Shape<"Why"> }) {
  const { waitingFor, delivery, reason } = why;
  const { name } = useMe();
  const turn = turnOf(task);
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
      <UnsentReplies id={task.id} turn={turn} />
      <Composer
        subject={subjectOf(task, why)}
        turn={turn}
        actions={isUndelivered ? [...actions, "wake"] : actions}
        ownSteps={task.landing?.hold === "branch" ? { land: LAND_HERE } : undefined}
        prompt={actions.includes("answer") ? "Your answer" : "A comment, or a note for the step that you take"}
      />
    </div>
  );
}
