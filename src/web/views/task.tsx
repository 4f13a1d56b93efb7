import { Info } from "lucide-preact";
import { isOpen } from "../../board/model/task.ts";
import type { Shape } from "../../results/named.ts";
import { pathOf } from "../data/api.ts";
import { useResource } from "../data/resource.ts";
import { link } from "../data/route.ts";
import { useMe } from "../data/scope.ts";
import { Composer } from "../parts/composer.tsx";
import { Files } from "../parts/files.tsx";
import { labelOf } from "../parts/format.ts";
import { Reference, Who } from "../parts/names.tsx";
import { Await, Facts, Page, Section } from "../parts/page.tsx";
import { Status, StatusIcon } from "../parts/status.tsx";
import { Age, Sentence, Words } from "../parts/text.tsx";
import { Delivery, Thread } from "./task-history.tsx";

type Task = Shape<"Task">;

export function TaskView({ id }: { id: string }) {
  const loaded = useResource<Task>(pathOf(["tasks", id]));
  const why = useResource<Shape<"Why">>(pathOf(["tasks", id, "why"]), "time").data;
  return (
    <Page title={`Task ${id}`} under="board">
      <Await on={loaded}>
        {(task) => (
          <div class="split">
            <div class="stack">
              <h2 class="title">
                <Words of={task.subject} />
              </h2>
              <Thread task={task} />
              {why && <NextStep why={why} />}
            </div>
            <div class="stack">
              <Details task={task} />
              <Dependencies of={task.dependencies} />
              <Files title="Changed files" files={task.code?.files ?? task.changedFiles.map((path) => ({ path }))} />
              <Files title="Files named" files={task.files.map((path) => ({ path }))} />
              <Delivery of={task.delivery} />
            </div>
          </div>
        )}
      </Await>
    </Page>
  );
}

function NextStep({ why }: { why: Shape<"Why"> }) {
  const { id, from, project, waitingFor, delivery, reason, actions } = why;
  const { name } = useMe();
  const isUndelivered =
    isOpen(why) && waitingFor !== name && delivery.waiting.some(({ to }) => to && to === waitingFor);
  return (
    <div class="lines">
      {isOpen(why) && (
        <div class="callout" data-tone="gray">
          <Info />
          <p>
            <Sentence of={reason} />
          </p>
        </div>
      )}
      <Composer
        subject={{ id, by: from, waitingFor, project }}
        actions={isUndelivered ? [...actions, "wake"] : actions}
        prompt={actions.includes("answer") ? "Your answer" : "A comment, or a note for the step that you take"}
      />
    </div>
  );
}

function Details({ task }: { task: Task }) {
  const { reviewer, project, skill, runId, workflowId, code, origin } = task;
  return (
    <Section title="Details">
      <Facts
        of={{
          Status: <Status of={task.status} />,
          From: <Who name={task.from} />,
          To: <Who name={task.to} />,
          Reviewer: reviewer && <Who name={reviewer} />,
          Project: project && <Words of={project} />,
          Priority: labelOf(task.priority),
          Permissions: labelOf(task.permissions),
          Skill: skill && <Words of={skill} />,
          Run: runId && <Reference to="run" id={runId} />,
          "Part of": workflowId && <Reference to="workflow" id={workflowId} />,
          Commit: code?.commit && <code>{code.commit.slice(0, 10)}</code>,
          Imported: origin && <Words of={`${origin.source} ${origin.id}`} />,
          Updated: <Age at={task.updatedAt} />,
        }}
      />
    </Section>
  );
}

function Dependencies({ of }: { of: Task["dependencies"] }) {
  if (of.length === 0) return null;
  return (
    <Section title="Depends on" total={of.length}>
      <ul class="card list">
        {of.map(({ id, status, subject }) => (
          <li key={id} class="linked">
            <StatusIcon status={status} isLabelled />
            <a class="cover clip grow" href={link("tasks", id)}>
              <Words of={subject} />
            </a>
            <span class="meta">#{id}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}
