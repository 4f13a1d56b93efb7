import { Link2, Search, SquareKanban, Unplug, Workflow } from "lucide-preact";
import { useState } from "preact/hooks";
import { firstFew } from "../../base/text.ts";
import { isOpen, type Status } from "../../board/model/task.ts";
import type { Shape } from "../../results/named.ts";
import { useDraft } from "../data/drafts.ts";
import { link } from "../data/route.ts";
import { useList } from "../data/scope.ts";
import { labelOf, whole } from "../parts/format.ts";
import { ProjectTag, Who } from "../parts/names.tsx";
import { Await, Empty, More, Page } from "../parts/page.tsx";
import { Badge, Priority, StatusIcon } from "../parts/status.tsx";
import { Age, Words } from "../parts/text.tsx";
import { NewTask } from "./new-task.tsx";
import { SearchResults } from "./search.tsx";

type Lane = Shape<"Board">["lanes"][number];

/** Eight lanes side by side fit no screen. A column's later lanes show only while they hold something. */
const COLUMNS: Status[][] = [
  ["pending"],
  ["working", "changes_requested", "checking", "landing"],
  ["input_required", "review_requested"],
  ["completed", "failed", "canceled"],
];
const FIRST_OPEN = 20;
const FIRST_CLOSED = 5;
const STEP = 50;

export function BoardView() {
  const { values, bind } = useDraft("search", { query: "" });
  const query = values.query.trim();
  const tools = (
    <>
      <label class="search">
        <Search />
        <input type="search" aria-label="Search" placeholder="Search…" autocomplete="off" {...bind("query")} />
      </label>
      <NewTask />
    </>
  );
  return (
    <Page title="Board" tools={tools} isWide={!query}>
      {query ? <SearchResults query={query} /> : <Lanes />}
    </Page>
  );
}

function Lanes() {
  const [widened, setWidened] = useState<Partial<Record<Status, number>>>({});
  const board = useList<Shape<"Board">>("board", { limit: Math.max(FIRST_OPEN, ...Object.values(widened)) });

  function laneOf(lane: Lane) {
    const { status, total, tasks } = lane;
    const shown = widened[status] ?? (isOpen(lane) ? FIRST_OPEN : FIRST_CLOSED);
    return (
      <section key={status} class="lane" aria-label={labelOf(status)}>
        <h2>
          <StatusIcon status={status} />
          {labelOf(status)} <span class="total">{whole(total)}</span>
        </h2>
        {tasks.slice(0, shown).map((task) => (
          <TaskCard key={task.id} task={task} />
        ))}
        <More when={total > shown} onClick={() => setWidened({ ...widened, [status]: shown + STEP })} />
      </section>
    );
  }

  return (
    <Await on={board}>
      {({ lanes }) =>
        lanes.some(({ total }) => total > 0) ? (
          <div class="lanes">
            {COLUMNS.map((column) => (
              <div key={column[0]} class="column">
                {lanes
                  .filter(({ status, total }) => column.includes(status) && (total > 0 || status === column[0]))
                  .map(laneOf)}
              </div>
            ))}
          </div>
        ) : (
          <Empty
            icon={SquareKanban}
            title="The board is empty"
            command='agentbridge send --to codex --subject "Add a retry"'
          >
            Every task that you and your agents send each other shows here. Send the first:
          </Empty>
        )
      }
    </Await>
  );
}

function TaskCard({ task }: { task: Shape<"TaskSummary"> }) {
  const { id, subject, to, project, priority, blockedBy, workflowId, delivery, updatedAt } = task;
  const isUnreached = isOpen(task) && ["unavailable", "failed"].includes(delivery.status);
  return (
    <article class="card task linked">
      <div class="row meta">
        <span>#{id}</span>
        <ProjectTag name={project} />
        <Age at={updatedAt} />
      </div>
      <a class="cover" href={link(workflowId === id ? "workflows" : "tasks", id)}>
        <Words of={subject} />
      </a>
      <div class="row meta">
        {workflowId !== id && <Who name={to} />}
        <Priority of={priority} />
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
