import { Play, Square } from "lucide-preact";
import { useState } from "preact/hooks";
import { isOpen } from "../../../board/model/task.ts";
import type { Shape } from "../../../results/named.ts";
import { pathOf, post } from "../../data/api.ts";
import { useResource } from "../../data/resource.ts";
import { link } from "../../data/route.ts";
import { Deed } from "../../parts/form.tsx";
import { labelOf } from "../../parts/format.ts";
import { Graph, type Node } from "../../parts/graph.tsx";
import { ProjectTag, Reference, Who } from "../../parts/names.tsx";
import { Await, More, Page, Problem, Section } from "../../parts/page.tsx";
import { lookOf, Status, StatusIcon } from "../../parts/status.tsx";
import { Age, Words } from "../../parts/text.tsx";
import { NeedCard } from "../need-card.tsx";
import { Result } from "../task-history.tsx";

type Workflow = Shape<"Workflow">;
type Step = Workflow["steps"][number];

const FIRST_STEPS = 50;
const MAX_NEEDS = 500;

export function WorkflowView({ id }: { id: string }) {
  const loaded = useResource<Workflow>(pathOf(["workflows", id]), "time");
  return (
    <Page title={`Workflow ${id}`} under="workflows" tools={loaded.data && <Controls workflow={loaded.data} />}>
      <Await on={loaded}>
        {(workflow) => (
          <div class="stack">
            <Heading workflow={workflow} />
            <div class="split even">
              <div class="stack">
                <Waiting workflow={workflow} />
                {workflow.result && <Result text={workflow.result} />}
                <Steps of={workflow.steps} />
              </div>
              <Section title="Graph">
                <Graph nodes={workflow.steps.map(nodeOf)} />
              </Section>
            </div>
          </div>
        )}
      </Await>
    </Page>
  );
}

function Controls({ workflow }: { workflow: Workflow }) {
  const { workflowId, status, interrupted } = workflow;
  const step = (action: string, done: string) => async () => {
    await post(pathOf(["workflows", workflowId, action]));
    return `Workflow ${workflowId} ${done}.`;
  };
  const isStopped = interrupted || status === "failed" || status === "canceled";
  return (
    <>
      {isStopped && <Deed label="Resume" icon={Play} work={step("resume", "goes on")} />}
      {isOpen(workflow) && <Deed label="Cancel workflow" icon={Square} work={step("cancel", "is canceled")} />}
    </>
  );
}

function Heading({ workflow }: { workflow: Workflow }) {
  const { subject, status, from, project, createdAt, steps, error, interrupted } = workflow;
  const done = steps.filter((step) => step.status === "completed" || step.status === "skipped").length;
  return (
    <div class="lines">
      <h2 class="title">
        <Words of={subject} />
      </h2>
      <div class="row meta byline">
        <Status of={status} />
        <span>
          {done} of {steps.length} steps
        </span>
        <Who name={from} />
        <ProjectTag name={project} />
        <Age at={createdAt} />
      </div>
      {status === "failed" && error && <Problem of={{ message: error.message, next: "" }} />}
      {interrupted && <Problem of={{ message: "The process that was running it has gone.", next: "Resume it." }} />}
    </div>
  );
}

/** Its approvals and questions, answerable here. */
function Waiting({ workflow: { workflowId, project } }: { workflow: Workflow }) {
  const { data } = useResource<Shape<"Needs">>(pathOf("needs", { project, all: !project, limit: MAX_NEEDS }));
  const needs = data?.needs.filter((need) => need.workflowId === workflowId) ?? [];
  if (needs.length === 0) return null;
  return (
    <Section title="Waiting for you" total={needs.length}>
      {needs.map((need) => (
        <NeedCard key={need.id} need={{ ...need, workflowId: null }} />
      ))}
    </Section>
  );
}

function Steps({ of }: { of: Step[] }) {
  const [shown, setShown] = useState(FIRST_STEPS);
  return (
    <Section title="Steps" total={of.length}>
      <ol class="card list">
        {of.slice(0, shown).map(({ id, taskId, status, agent, runId, result }) => (
          <li key={taskId}>
            <StatusIcon status={status} isLabelled />
            <div class="grow">
              <a class="clip" href={link("tasks", taskId)}>
                <Words of={id} />
              </a>
              {result && (
                <span class="meta clip">
                  <Words of={result.slice(0, 200)} />
                </span>
              )}
            </div>
            <span class="line meta">
              {runId && <Reference to="run" id={runId} />}
              {agent && <Who name={agent} />}
            </span>
          </li>
        ))}
      </ol>
      <More when={of.length > shown} onClick={() => setShown(shown * 4)} />
    </Section>
  );
}

function nodeOf({ id, taskId, status, agent, runId, after }: Step): Node {
  const [icon, tone] = lookOf(status);
  const caption = [labelOf(status), agent].filter(Boolean).join(" · ");
  const isActive = status === "working" || status === "review_requested" || status === "input_required";
  const href = runId ? link("runs", runId) : link("tasks", taskId);
  return { id: taskId, title: id, caption, icon, tone, isActive, href, after };
}
