import { FilePlus, Play, Workflow } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Shape } from "../../../results/named.ts";
import { link } from "../../data/route.ts";
import { useList, useMe } from "../../data/scope.ts";
import { Opener } from "../../parts/form.tsx";
import { labelOf } from "../../parts/format.ts";
import { ProjectTag, Who } from "../../parts/names.tsx";
import { Await, Empty, More, Page, Section } from "../../parts/page.tsx";
import { Badge, Status } from "../../parts/status.tsx";
import { Age, Words } from "../../parts/text.tsx";
import { StartForm } from "./start-workflow.tsx";

const STEP = 20;

export function WorkflowsView() {
  const [limit, setLimit] = useState(STEP);
  const { readOnly } = useMe();
  const tools = !readOnly && (
    <a class="button primary" href={link("editor")}>
      <FilePlus />
      New workflow
    </a>
  );
  return (
    <Page title="Workflows" tools={tools}>
      <Await on={useList<Shape<"Workflows">>("workflows", { limit })}>
        {({ available, workflows, total }) => (
          <div class="stack">
            <Section title="Started" total={total}>
              {total === 0 ? (
                <Empty
                  icon={Workflow}
                  title="No workflow has been started"
                  command='agentbridge pipeline "Add a retry" --confirm-plan'
                >
                  A workflow hands work from agent to agent, and stops for your approval. Start one below, or run:
                </Empty>
              ) : (
                <ul class="card list">
                  {workflows.map((workflow) => (
                    <Started key={workflow.workflowId} workflow={workflow} />
                  ))}
                </ul>
              )}
              <More when={total > workflows.length} onClick={() => setLimit(limit + STEP)} />
            </Section>
            <Section title="Files" total={available.length}>
              <div class="tiles">
                {available.map((file) => (
                  <Available key={file.path} file={file} />
                ))}
              </div>
            </Section>
          </div>
        )}
      </Await>
    </Page>
  );
}

function Started({ workflow }: { workflow: Shape<"WorkflowSummary"> }) {
  const { workflowId, subject, status, paused, from, project, updatedAt } = workflow;
  return (
    <li class="linked">
      <a class="cover clip grow" href={link("workflows", workflowId)}>
        <Words of={subject} />
      </a>
      <span class="line meta optional">
        <ProjectTag name={project} />
        <Who name={from} />
        <Age at={updatedAt} />
      </span>
      <Status of={paused ? "paused" : status} />
    </li>
  );
}

function Available({ file }: { file: Shape<"Workflows">["available"][number] }) {
  const { name, scope, description, replacesBuiltIn } = file;
  const source = replacesBuiltIn ? "Yours, not the built-in" : scope === "user" ? "Yours" : labelOf(scope);
  return (
    <article class="card padded lines" aria-label={name}>
      <header class="line">
        <h3 class="clip grow">
          <Words of={name} />
        </h3>
        <Badge tone={scope === "built-in" ? "gray" : "violet"}>{source}</Badge>
      </header>
      <p class="hint grow">
        <Words of={description} />
      </p>
      <div class="row">
        <Opener label="Start" icon={Play}>
          {(close) => <StartForm name={name} onClose={close} />}
        </Opener>
        <a class="button quiet" href={link("editor", name)}>
          {useMe().readOnly ? "View" : "Edit"}
        </a>
      </div>
    </article>
  );
}
