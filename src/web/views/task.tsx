import type { Shape } from "../../results/named.ts";
import { pathOf } from "../data/api.ts";
import { useResource } from "../data/resource.ts";
import { Files } from "../parts/files.tsx";
import { ChangeLink } from "../parts/landing.tsx";
import { Await, Page } from "../parts/page.tsx";
import { actionsOn } from "../parts/steps.ts";
import { Words } from "../parts/text.tsx";
import { ChangedFiles, Dependencies, Details, Spending, Whereabouts } from "./task/details.tsx";
import { EditTask } from "./task/edit.tsx";
import { LandAs } from "./task/land.tsx";
import { NextStep } from "./task/next-step.tsx";
import { Delivery, Thread } from "./task-history.tsx";

type Task = Shape<"Task">;

export function TaskView({ id }: { id: string }) {
  const loaded = useResource<Task>(pathOf(["tasks", id]));
  const why = useResource<Shape<"Why">>(pathOf(["tasks", id, "why"]), "time").data;
  return (
    <Page title={`Task ${id}`} under="board" tools={loaded.data && <Tools task={loaded.data} why={why} />}>
      <Await on={loaded}>
        {(task) => (
          <div class="split">
            <div class="stack">
              <h2 class="title">
                <Words of={task.subject} />
              </h2>
              <Thread task={task} />
              {why && <NextStep task={task} why={why} />}
            </div>
            <div class="stack">
              <Details task={task} />
              <Whereabouts task={task} />
              <Spending id={id} />
              <Dependencies of={task.dependencies} />
              <ChangedFiles task={task} />
              <Files title="Files named" files={task.files.map((path) => ({ path }))} />
              <Delivery of={task.delivery} />
            </div>
          </div>
        )}
      </Await>
    </Page>
  );
}

function Tools({ task, why }: { task: Task; why?: Shape<"Why"> }) {
  const { id, status, landing, worktree, sharesCode } = task;
  const hasCode = Boolean(worktree || sharesCode || landing?.round || (landing && status === "working"));
  const isToReview = status === "review_requested" || Boolean(landing?.hold);
  return (
    <>
      <EditTask task={task} />
      <LandAs task={task} isOffered={why !== undefined && actionsOn(task, why).includes("land")} />
      {hasCode && <ChangeLink id={id} isToReview={isToReview} />}
    </>
  );
}
