import { Play, Square } from "lucide-preact";
import { isOpen } from "../../../board/model/task.ts";
import type { Shape } from "../../../results/named.ts";
import { pathOf, post } from "../../data/api.ts";
import { useResource } from "../../data/resource.ts";
import { Deed } from "../../parts/form.tsx";
import { Graph } from "../../parts/graph.tsx";
import { ChangeLink } from "../../parts/landing.tsx";
import { ProjectTag, Reference, Who } from "../../parts/names.tsx";
import { Await, Page, Problem, Section } from "../../parts/page.tsx";
import { Status } from "../../parts/status.tsx";
import { Age, Prose, Words } from "../../parts/text.tsx";
import { NeedCard } from "../need-card.tsx";
import { Result } from "../task-history.tsx";
import { nodeOf, Steps } from "./steps.tsx";

type Workflow = Shape<"Workflow">;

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
  const { workflowId, status, interrupted, hasCode, steps } = workflow;
  // Its own screen has no verdict for a step.
  const inReview = steps.find((step) => step.status === "review_requested");
  const step = (action: string, done: string) => async () => {
    await post(pathOf(["workflows", workflowId, action]));
    return `Workflow ${workflowId} ${done}.`;
  };
  const isStopped = interrupted || status === "failed" || status === "canceled";
  return (
    <>
      {hasCode && <ChangeLink id={inReview?.taskId ?? workflowId} isToReview={inReview !== undefined} />}
      {isStopped && <Deed label="Resume" icon={Play} work={step("resume", "goes on")} />}
      {isOpen(workflow) && <Deed label="Cancel workflow" icon={Square} work={step("cancel", "is canceled")} />}
    </>
  );
}

function Heading({ workflow }: { workflow: Workflow }) {
  const { workflowId, subject, status, paused, from, project, createdAt, steps, error, interrupted } = workflow;
  const having = (wanted: string) => steps.filter((step) => step.status === wanted).length;
  const others = ["failed", "skipped"].flatMap((state) => (having(state) > 0 ? `, ${having(state)} ${state}` : []));
  return (
    <div class="lines">
      <h2 class="title">
        <Words of={subject} />
      </h2>
      <div class="row meta byline">
        <Status of={paused ? "paused" : status} />
        <span>
          {having("completed")} of {steps.length} steps complete{others.join("")}
        </span>
        <Who name={from} />
        <ProjectTag name={project} />
        <Reference to="task" id={workflowId} />
        <Age at={createdAt} />
      </div>
      {status === "failed" && error && <Problem of={{ message: error.message, next: "" }} />}
      {status === "canceled" && <Prose of={error?.message} />}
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
        <NeedCard key={need.cause} need={{ ...need, workflowId: null }} />
      ))}
    </Section>
  );
}
