// A started workflow's steps, as a list and as the nodes of its graph.
import { useState } from "preact/hooks";
import { count } from "../../../base/text.ts";
import type { Shape } from "../../../results/named.ts";
import { link } from "../../data/route.ts";
import { labelOf } from "../../parts/format.ts";
import type { Node } from "../../parts/graph.tsx";
import { Reference, Who } from "../../parts/names.tsx";
import { More, Section } from "../../parts/page.tsx";
import { Badge, lookOf, StatusIcon } from "../../parts/status.tsx";
import { Age, Prose, Words } from "../../parts/text.tsx";

type Step = Shape<"Workflow">["steps"][number];

const FIRST_STEPS = 50;

export function Steps({ of }: { of: Step[] }) {
  const [shown, setShown] = useState(FIRST_STEPS);
  return (
    <Section title="Steps" total={of.length}>
      <ol class="card list steps">
        {of.slice(0, shown).map((step) => (
          <Row key={step.taskId} step={step} target={of.find(({ taskId }) => taskId === step.loop?.to)?.id} />
        ))}
      </ol>
      <More when={of.length > shown} onClick={() => setShown(shown * 4)} />
    </Section>
  );
}

function Row({ step, target }: { step: Step; target?: string }) {
  const { id, taskId, status, agent, runId, result, reason, excused, round, loop } = step;
  return (
    <li>
      <StatusIcon status={status} isLabelled />
      <div class="grow lines">
        <div class="row">
          <a class="clip" href={link("tasks", taskId)}>
            <Words of={id} />
          </a>
          {round > 1 && <Badge tone="amber">Round {round}</Badge>}
          {excused && <Badge tone="red">Failed, optional</Badge>}
          {status === "skipped" && <Badge>Skipped</Badge>}
        </div>
        {result && (
          <span class="meta clip">
            <Words of={result.slice(0, 200)} />
          </span>
        )}
        <Prose of={reason} />
        {loop && loop.returns.length > 0 && (
          <details open>
            <summary>
              Went back to <Words of={target} /> {count(loop.returns.length, "time")}
            </summary>
            <ol>
              {loop.returns.map(({ at, reason }) => (
                <li key={at}>
                  <span class="meta">
                    <Age at={at} />
                  </span>
                  <Prose of={reason} />
                </li>
              ))}
            </ol>
          </details>
        )}
      </div>
      <span class="line meta">
        {runId && <Reference to="run" id={runId} />}
        {agent && <Who name={agent} />}
      </span>
    </li>
  );
}

export function nodeOf({ id, taskId, status, agent, runId, after, round, loop }: Step): Node {
  const [icon, tone] = lookOf(status);
  const caption = [labelOf(status), round > 1 ? `round ${round}` : agent].filter(Boolean).join(" · ");
  const isActive = status === "working" || status === "review_requested" || status === "input_required";
  const href = runId ? link("runs", runId) : link("tasks", taskId);
  const way = { after, loopTo: loop?.to, returns: loop?.returns.length };
  return { id: taskId, title: id, caption, icon, tone, isActive, href, ...way };
}
