import { Search, SquareKanban } from "lucide-preact";
import { useState } from "preact/hooks";
import { isOpen, type Status } from "../../board/model/task.ts";
import type { Shape } from "../../results/named.ts";
import { useFilter } from "../data/route.ts";
import { useList } from "../data/scope.ts";
import { labelOf, whole } from "../parts/format.ts";
import { Await, Empty, More, Page } from "../parts/page.tsx";
import { StatusIcon } from "../parts/status.tsx";
import { NewTask } from "./new-task.tsx";
import { SearchResults } from "./search.tsx";
import { TaskCard } from "./task-card.tsx";

type Lane = Shape<"Board">["lanes"][number];

/** Ten lanes side by side fit no screen. A column's later lanes show only while they hold something. */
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
  const { value, onInput } = useFilter("q");
  const query = value.trim();
  const tools = (
    <>
      <label class="search">
        <Search />
        <input
          type="search"
          aria-label="Search"
          placeholder="Search…"
          autocomplete="off"
          value={value}
          onInput={onInput}
        />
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
    const { status, total, archived, tasks } = lane;
    const shown = widened[status] ?? (isOpen(lane) ? FIRST_OPEN : FIRST_CLOSED);
    const hasMore = total - archived > shown;
    return (
      <section key={status} id={`lane-${status}`} class="lane" aria-label={labelOf(status)} tabIndex={-1}>
        <h2>
          <StatusIcon status={status} />
          {labelOf(status)} <span class="total">{whole(total)}</span>
        </h2>
        {tasks.slice(0, shown).map((task) => (
          <TaskCard key={task.id} task={task} />
        ))}
        <More when={hasMore} onClick={() => setWidened({ ...widened, [status]: shown + STEP })} />
        {!hasMore && archived > 0 && <Archive lane={lane} />}
      </section>
    );
  }

  return (
    <Await on={board}>
      {({ lanes }) => {
        if (lanes.every(({ total }) => total === 0)) return <NoTasks />;
        const columns = COLUMNS.map((column) =>
          lanes.filter(({ status, total }) => column.includes(status) && (total > 0 || status === column[0])),
        );
        return (
          <>
            <Jumps lanes={columns.flat()} />
            <div class="lanes">
              {columns.map((column) => (
                <div key={column[0]?.status} class="column">
                  {column.map(laneOf)}
                </div>
              ))}
            </div>
          </>
        );
      }}
    </Await>
  );
}

/** It shows only where the columns stand below each other. */
function Jumps({ lanes }: { lanes: Lane[] }) {
  function jump(status: Status): void {
    const lane = document.getElementById(`lane-${status}`);
    lane?.focus({ preventScroll: true });
    lane?.scrollIntoView();
  }
  return (
    <nav class="jumps" aria-label="Lanes">
      {lanes.map(({ status, total }) => (
        <button key={status} type="button" class="button" onClick={() => jump(status)}>
          <StatusIcon status={status} />
          {labelOf(status)} <span class="total">{whole(total)}</span>
        </button>
      ))}
    </nav>
  );
}

/** Reading it takes longer as the history grows, so that is done only on request. */
function Archive({ lane }: { lane: Lane }) {
  const [limit, setLimit] = useState(0);
  if (limit === 0) {
    return (
      <button type="button" class="button quiet more" onClick={() => setLimit(STEP)}>
        Show {whole(lane.archived)} archived
      </button>
    );
  }
  return <ArchivedTasks key={lane.archived} status={lane.status} limit={limit} onMore={() => setLimit(limit + STEP)} />;
}

function ArchivedTasks({ status, limit, onMore }: { status: Status; limit: number; onMore(): void }) {
  return (
    <Await on={useList<Shape<"Tasks">>("tasks", { archived: true, status, limit }, "never")}>
      {({ tasks, total }) => (
        <>
          <h3 class="meta">Archived</h3>
          {tasks.map((task) => (
            <TaskCard key={task.id} task={task} />
          ))}
          <More when={total > tasks.length} onClick={onMore} />
        </>
      )}
    </Await>
  );
}

function NoTasks() {
  return (
    <Empty icon={SquareKanban} title="The board is empty" command='agentbridge send codex "Add a retry"'>
      Every task that you and your agents send each other shows here. Send the first:
    </Empty>
  );
}
