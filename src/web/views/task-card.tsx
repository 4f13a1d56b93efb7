import { Link2, Unplug, Workflow } from "lucide-preact";
import { firstFew } from "../../base/text.ts";
import { isOpen } from "../../board/model/task.ts";
import { WORKFLOW } from "../../board/model/workflow.ts";
import type { Shape } from "../../results/named.ts";
import { link } from "../data/route.ts";
import { Who } from "../parts/names.tsx";
import { Place } from "../parts/place.tsx";
import { Badge, Condition, Priority } from "../parts/status.tsx";
import { Age, Words } from "../parts/text.tsx";

export function TaskCard({ task }: { task: Shape<"TaskSummary"> }) {
  const { id, subject, to, priority, blockedBy, workflowId, delivery, updatedAt } = task;
  const isUnreached = isOpen(task) && ["unavailable", "failed"].includes(delivery.status);
  return (
    <article class="card task linked">
      <div class="row meta">
        <span>#{id}</span>
        <Age at={updatedAt} />
      </div>
      <a class="cover" href={link(workflowId === id ? "workflows" : "tasks", id)}>
        <Words of={subject} />
      </a>
      <Place of={task} />
      <div class="row meta">
        {to !== WORKFLOW && <Who name={to} />}
        <Priority of={priority} />
        <Condition of={task} />
        {workflowId && <Badge icon={Workflow}>{workflowId === id ? "Workflow" : "Step"}</Badge>}
        {blockedBy.length > 0 && <Badge icon={Link2}>After {firstFew(blockedBy, 2, (other) => `#${other}`)}</Badge>}
        {isUnreached && (
          <Badge tone="red" icon={Unplug}>
            Not reached
          </Badge>
        )}
      </div>
    </article>
  );
}
